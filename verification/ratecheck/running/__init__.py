"""The ways to reach an implementation, and the runner."""
