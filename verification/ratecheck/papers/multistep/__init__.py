"""Survey Section 4.3: dynamics discovery with linear multistep methods."""
