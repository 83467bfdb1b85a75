"""The noise that a linear map amplifies most."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from refschemes.fields import Array


def most_amplified(forward: Callable[[Array], Array], transpose: Callable[[Array], Array], norms: Any) -> Array:
    """The top right singular vector, for the Gram matrices `norms` of (noise, coefficient)."""
    noise_norm, coefficient_norm = norms
    normal = LinearOperator(noise_norm.shape, lambda noise: transpose(coefficient_norm @ forward(noise)), dtype=float)
    start = np.cos(np.arange(noise_norm.shape[0]) ** 2)
    noise = eigsh(normal, k=1, M=noise_norm.tocsc(), v0=start, tol=1e-10)[1][:, 0]
    change = forward(noise)
    return noise * np.sign(change[np.abs(change).argmax()])  # the sign that raises the coefficient
