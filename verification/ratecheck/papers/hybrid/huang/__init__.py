"""Huang, Xu, Farhat and Darve's scheme."""
