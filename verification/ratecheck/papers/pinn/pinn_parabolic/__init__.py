"""The source of a heat equation: the loss (5.15)."""
