"""How classes of problems are solved fast. Nothing here knows a scheme."""
