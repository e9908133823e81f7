"""The odds of a rule, and the race solver."""
