"""The diffusion coefficient and the flux: the loss (5.3)."""
