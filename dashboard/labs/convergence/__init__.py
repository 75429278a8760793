"""The estimates as n grows, for one feature and for two."""
