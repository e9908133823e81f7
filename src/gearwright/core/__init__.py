"""What a system provides and what it is given, as plain types."""
