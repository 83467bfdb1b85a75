"""Elliptic optimal control: the loss after (5.31)."""
