"""One posterior for a variance, written over four parameters."""
