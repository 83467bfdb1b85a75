"""The diffusion coefficient: the loss (5.11)."""
