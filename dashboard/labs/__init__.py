"""One module per view: its Settings and its scene."""
