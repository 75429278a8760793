"""One module or package per view: its Settings and its scene."""
