"""What a wrong model costs, with one feature and with two."""
