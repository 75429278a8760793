"""Two views of a classifier trained on one sample: in the plane, and with one feature."""
