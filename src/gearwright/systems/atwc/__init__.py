"""Clockwork technology in Against the Wicked City."""
