"""The second paper: sparse Hermite collocation and its ReLU networks."""
