"""Characters and catalogues as CSV and xlsx tables."""
