"""Unique continuation from a subdomain: the loss (5.25)."""
