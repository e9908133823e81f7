"""Fantastic science and inspired crafts, for the new World of Darkness."""
