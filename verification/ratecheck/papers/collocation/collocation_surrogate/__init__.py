"""The claims on `collocation_surrogate`: the operator, and its rate."""
