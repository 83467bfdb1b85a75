"""ReLU networks with explicit sparse weights, and how formulas are wired into them."""
