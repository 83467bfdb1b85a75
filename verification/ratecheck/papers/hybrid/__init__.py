"""Survey Section 4, and the lemmas on tanh networks."""
