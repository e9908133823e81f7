"""Clockworking for Reign and the One-Roll Engine."""
