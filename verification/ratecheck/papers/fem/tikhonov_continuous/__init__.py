"""The claims on `tikhonov_continuous`, which any discretisation can meet."""
