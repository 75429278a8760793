"""Scripts that keep the docs true."""
