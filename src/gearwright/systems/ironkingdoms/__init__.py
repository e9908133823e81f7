"""The Mechanik's Union house rules for the d20 Iron Kingdoms."""
