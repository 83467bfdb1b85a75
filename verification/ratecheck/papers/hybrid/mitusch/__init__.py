"""Mitusch, Funke and Kuchta's scheme."""
