"""Two models whose ML estimate is not found by setting the slope to zero: a Cauchy location, and Uniform(0, θ)."""
