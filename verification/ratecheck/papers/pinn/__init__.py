"""Survey Section 5: mixed least squares and physics-informed networks."""
