"""A network for the dynamics, from many short trajectories."""
