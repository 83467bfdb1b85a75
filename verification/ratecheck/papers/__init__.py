"""The catalogue: the claims on the two papers, with their mutants, by family and scheme."""
