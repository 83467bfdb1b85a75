"""Point sources straight from their Cauchy data, by Prony's method. Training can start from them."""

import numpy as np
from numpy.linalg import lstsq
from scipy.linalg import hankel

from refschemes.fields import Array


def prony(points: Array, normals: Array, weights: Array, f: Array, g: Array, M: int) -> Array:
    """M rows (c, x), from the values f and the fluxes g at quadrature points on the boundary.

    For harmonic h, the integral of f dh/dn - g h is the sum of c h(x). Here h = z^m and x3 z^m, with z = x1 + i x2.
    """
    centre = weights @ points / weights.sum()
    radius = np.linalg.norm(points - centre, axis=1).max()
    Y = (points - centre) / radius  # so that no power of z is lost to rounding
    f, g = weights * f / radius, weights * g

    h = np.vander(Y[:, 0] + 1j * Y[:, 1], 2 * M, increasing=True)
    dh = np.roll(h, 1, axis=1) * np.arange(2 * M) * (normals[:, :1] + 1j * normals[:, 1:2])
    moments = f @ dh - g @ h
    recurrence = lstsq(hankel(moments[:M], moments[M - 1 : -1]), -moments[M:])[0]
    z = np.roots([1, *recurrence[::-1]])
    powers = np.vander(z, 2 * M, increasing=True).T
    c = lstsq(powers, moments)[0].real

    x3, n3 = Y[:, 2:], normals[:, 2:]  # without columns in 2D
    height_moments = dh.T @ (f[:, None] * x3) + h.T @ (f[:, None] * n3 - g[:, None] * x3)
    heights = lstsq(powers * c, height_moments)[0].real
    return np.c_[c, centre + radius * np.c_[z.real, z.imag, heights]]
