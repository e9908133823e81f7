"""Every campaign command, the gate that runs one, and `Campaign`."""
