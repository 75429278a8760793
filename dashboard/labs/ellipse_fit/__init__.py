"""Fitting a Gaussian in the plane. Each of the four pictures has a module of its own."""
