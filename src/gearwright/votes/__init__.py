"""From a pasted plan of votes to its rolls."""
