"""Badia and Martin's scheme."""
