"""Is a function's gradient the derivative of its value? docs/gradients.md explains the steps."""
