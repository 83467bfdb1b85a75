"""Polynomials in very many variables: index sets, tensor grids and Hermite expansions."""
