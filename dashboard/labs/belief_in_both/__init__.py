"""A belief about a mean and a variance together."""
