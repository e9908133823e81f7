"""Draws, where their faces come from, and dice notation."""
