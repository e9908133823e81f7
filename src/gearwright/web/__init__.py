"""The workshop in a browser. It holds no rules."""
