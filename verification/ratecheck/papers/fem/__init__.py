"""Survey Section 3: finite elements."""
