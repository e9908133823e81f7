"""A campaign is its log: events, the state that they fold to, and who may see what."""
