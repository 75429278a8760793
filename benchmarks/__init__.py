"""Measurements of the product beside its peers, and the harness that the browser tests share."""
