"""The JSON API: the same actions as the pages, under /api/v1."""
