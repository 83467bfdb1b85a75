"""Manufactured solutions, meshes, noise and norms: the checker's side, which shares no code with the references."""
