"""Learning curves, and error against dimension."""
