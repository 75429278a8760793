"""One module per lab: the exercises that it poses from a seed."""
