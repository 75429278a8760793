"""Expectation-maximisation on a labelled sample whose labels are hidden."""
