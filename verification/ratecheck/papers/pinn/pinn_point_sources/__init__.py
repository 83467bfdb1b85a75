"""Point sources from Cauchy data: the loss (5.20)."""
