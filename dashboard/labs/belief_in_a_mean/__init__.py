"""A belief about one mean, sharpening as points arrive."""
