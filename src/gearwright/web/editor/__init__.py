"""The editor of system files: a form and a text that say the same thing."""
