"""Survey Section 2: conditional stability."""
