"""Reports as text: one layout of blocks, and a renderer for each format."""
