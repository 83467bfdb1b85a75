"""A network for the dynamics on one trajectory: the loss (4.16)."""
