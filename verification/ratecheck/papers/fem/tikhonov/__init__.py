"""The claims on `tikhonov`: Lemma 3.2 and Theorem 3.4."""
