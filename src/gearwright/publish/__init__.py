"""Reports as text: one layout of blocks, and a renderer for each format."""

# Imported for its registrations, so that any user of `layout` or `tabular` has the lab's reports.
from gearwright.publish import lab_layout as lab_layout
