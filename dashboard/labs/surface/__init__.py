"""The log-likelihood of a mean and a variance together, and a climb to its peak."""
