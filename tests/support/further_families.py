"""More families of error tables, from time stepping, approximation and integral equations."""

import math

import numpy as np
from scipy.linalg import eigh_tridiagonal
from scipy.stats import binom

from support.method_families import counts, replicated, solve_tridiagonal, wave


def eigenvalue(rng):
    """-u'' + c u = lambda u by central differences, in half of the tables with the last node misplaced."""
    n, mode, fault = counts(rng, (6, 14), most=1500), rng.integers(1, 4), rng.choice([0, 10 ** rng.uniform(-1.3, 0)])

    def error(m):
        h = 1 / (m + fault)
        found = eigh_tridiagonal(np.full(m - 1, 2.0), -np.ones(m - 2), True, "i", (mode - 1, mode - 1))[0] / h**2
        return abs(found - (mode * np.pi) ** 2)

    return 1 / n, [error(m) for m in n], (1, 2) if fault else 2


def theta_method(rng):
    """The heat equation, with theta = 1/2 or a little more."""
    n, theta = counts(rng, (6, 14)), 0.5 + rng.choice([0, 10 ** rng.uniform(-2, -0.3)])
    rates, start = np.arange(1, 5) ** 2 * rng.uniform(0.5, 2), rng.normal(size=4)
    ends = [((m - (1 - theta) * rates) / (m + theta * rates)) ** m for m in n]
    return 1 / n, [np.linalg.norm(start * (end - np.exp(-rates))) for end in ends], (1, 2) if theta > 0.5 else 2


def caputo_derivative(rng):
    """The L1 formula, of order 2 - alpha."""
    n, alpha, power = counts(rng), rng.uniform(0.3, 0.8), rng.uniform(2, 4)
    exact = math.gamma(power + 1) / math.gamma(power + 1 - alpha)
    grids = (np.linspace(0, 1, m + 1) for m in n)
    found = [-np.diff(t**power) @ np.diff((1 - t) ** (1 - alpha)) / t[1] / math.gamma(2 - alpha) for t in grids]
    return 1 / n, abs(np.array(found) - exact), 2 - alpha


def verlet(rng):
    """An oscillator, in half of the tables started without the half step."""
    n, omega, angle, forgotten = counts(rng, (6, 14), most=2000), rng.uniform(1, 5), 6 * rng.random(), rng.integers(2)

    def error(m):
        x, v = np.cos(angle), -omega * np.sin(angle) - (1 - forgotten) * omega**2 * np.cos(angle) / (2 * m)
        for _ in range(m):
            x += v / m
            v -= omega**2 * x / m
        return abs(x - np.cos(omega + angle))

    return 1 / n, [error(m) for m in n], (1, 2) if forgotten else 2


def bernstein(rng):
    f, n, rough, x = wave(rng), counts(rng, (6, 20), most=1500), rng.integers(2), np.linspace(0, 1, 21)

    def g(x):
        return f(x) / 4 + rough * 3 * abs(x - 0.5)

    nodes = (np.arange(m + 1) for m in n)
    return 1 / n, [abs(binom.pmf(k, k[-1], x[:, None]) @ g(k / k[-1]) - g(x)).max() for k in nodes], 1 - rough / 2


def convection_diffusion(rng):
    """A boundary layer, by central or upwind differences."""
    n, peclet, upwind = counts(rng, (8, 20)), rng.uniform(2, 40), rng.integers(2)

    def error(m):
        x, drift = np.arange(1, m) / m, peclet / (2 * m)
        spread = 1 + upwind * drift
        u = solve_tridiagonal(-spread - drift, 2 * spread, drift - spread, (spread - drift) * (x == x[-1]))
        return abs(u - np.expm1(peclet * x) / np.expm1(peclet)).max()

    return 1 / n, [error(m) for m in n], 2 - upwind


def rounded_constant(rng):
    """The perimeter of a polygon against a pi that is right, or typed with too few digits."""
    n, extrapolated = counts(rng, (4, 12)), rng.integers(2)
    coarse, fine = n * np.sin(np.pi / n), 2 * n * np.sin(np.pi / (2 * n))
    found, order = (fine + (fine - coarse) / 3, 4) if extrapolated else (coarse, 2)
    fault = rng.choice([-1, 0, 0, 1]) * max(abs(found[-1] - np.pi), 1e-3 * abs(found[0] - np.pi)) * rng.uniform(1, 10)
    return 1 / n, abs(found - np.pi + fault), (0, order) if fault else order


def nystrom(rng):
    """u(x) + integral of k(x, y) u(y) dy = g(x) by the trapezoidal rule, for u = exp(b x) and k = exp(a x y)."""
    n, a, b = counts(rng, most=300), rng.uniform(0.2, 2), rng.uniform(0.2, 3)

    def error(m):
        x = np.linspace(0, 1, m + 1)
        matrix = np.eye(m + 1) + np.exp(a * np.outer(x, x)) * np.where(x % 1, 1, 0.5) / m
        u = np.linalg.solve(matrix, np.exp(b * x) + np.expm1(a * x + b) / (a * x + b))
        return np.sqrt(np.mean((u - np.exp(b * x)) ** 2))

    return 1 / n, [error(m) for m in n], 2


def lax_wendroff(rng):
    n, courant, modes = counts(rng, (12, 40)), rng.uniform(0.2, 0.9), np.arange(1, 4)
    start, angles = rng.normal(size=3) / modes**3, 2 * np.pi * np.outer(1 / n, modes)
    growth = (1 - 1j * courant * np.sin(angles) - courant**2 * (1 - np.cos(angles))) ** n[:, None]
    return 1 / n, np.linalg.norm(start * (growth - np.exp(-2j * np.pi * modes * courant)), axis=1), 2


def fourier_series(rng):
    """The L2 error of a truncated series of a function with two jumps, or of its integral."""
    n, width, integrals, k = counts(rng, most=1000), rng.uniform(0.1, 0.4), rng.integers(2), np.arange(1.0, 200_000)
    tails = np.cumsum(((np.sin(np.pi * k * width) / k ** (1 + integrals)) ** 2)[::-1])[::-1]
    return 1 / n, np.sqrt(tails[n]), 0.5 + integrals


def empirical_distribution(rng):
    n = replicated(rng, 16, 20000)
    return 1 / n, [abs(np.sort(rng.random(m)) - (np.arange(m) + 0.5) / m).max() for m in n], 0.5


def nonlinear_tolerance(rng):
    """The implicit midpoint rule for y' = -y^2, whose inner iteration stops at a tight tolerance."""
    n, start = 4 * 2 ** np.arange(rng.integers(6, 11)), rng.uniform(0.5, 2)
    tolerance = 10 ** rng.uniform(-12, -9)

    def error(m):
        y = start
        for _ in range(m):
            old, new = np.inf, y
            while abs(new - old) > tolerance:
                old, new = new, y - (y + new) ** 2 / (4 * m)
            y = new
        return abs(y - start / (1 + start))

    return 1 / n, [error(m) for m in n], 2


FURTHER_FAMILIES = [
    eigenvalue, theta_method, caputo_derivative, verlet, bernstein, convection_diffusion, rounded_constant,
    nystrom, lax_wendroff, fourier_series, empirical_distribution, nonlinear_tolerance,
]  # fmt: skip
