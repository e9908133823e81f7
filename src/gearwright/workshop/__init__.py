"""The campaign as programs, the command line and the web use it."""
