"""Families of error tables that only measure the verdict's accuracy. Never adjust the verdict to suit them."""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.special import ellipe, ndtr

from support.method_families import counts, replicated, solve_tridiagonal, wave


def neumann_condition(rng):
    """-u'' + u = g with a flux at 0, by a ghost node or by a one-sided difference."""
    f, n, ghost = wave(rng), counts(rng, (6, 16)), rng.integers(2)

    def error(m):
        x = np.arange(m) / m
        diagonal, load = np.full(m, 2 + 1 / m**2), (f(x) - f(x, 2)) / m**2
        diagonal[0], load[0] = 1 + ghost / (2 * m**2), ghost * load[0] / 2 - f(0, 1) / m
        load[-1] += f(1)
        u = solve_tridiagonal(-1, diagonal, -1, load)
        return np.sqrt(np.mean((u - f(x)) ** 2))

    return 1 / n, [error(m) for m in n], (1 + ghost, 2)


def arc_length(rng):
    """The perimeter of an ellipse, from an inscribed polygon."""
    n, width, turn = counts(rng, (6, 16)), rng.uniform(0.3, 0.9), rng.random()
    angles = (2 * np.pi * (np.arange(m + 1) + turn) / m for m in n)
    found = [abs(np.diff(np.cos(t) + 1j * width * np.sin(t))).sum() for t in angles]
    return 1 / n, abs(np.array(found) - 4 * ellipe(1 - width**2)), 2


def monotone_interpolation(rng):
    n, rate, x = counts(rng, most=1000), rng.uniform(1, 4), np.linspace(0, 1, 9001)
    knots = (np.linspace(0, 1, m + 1) for m in n)
    return 1 / n, [abs(PchipInterpolator(k, np.exp(rate * k))(x) - np.exp(rate * x)).max() for k in knots], 3


def backward_differences(rng):
    """BDF2, in half of the tables with the source taken at the old time."""
    f, n, stiffness, lag = wave(rng), counts(rng, (6, 14), most=1000), rng.uniform(0.5, 8), rng.integers(2)

    def error(m):
        y, t = [f(0), f(1 / m)], np.arange(m + 1) / m
        for source in (f(t, 1) + stiffness * f(t))[2 - lag : m + 1 - lag]:
            y.append((4 * y[-1] - y[-2] + 2 * source / m) / (3 + 2 * stiffness / m))
        return abs(y - f(t)).max()

    return 1 / n, [error(m) for m in n], (2 - lag, 2)


def volterra(rng):
    """u = 1 + c * integral of u by the trapezoidal rule, in half of the tables with a wrong first weight."""
    n, c, fault = counts(rng, (4, 12)), rng.uniform(0.5, 2.5), rng.choice([-1, 0, 0, 1]) * 10 ** rng.uniform(-1.5, -0.3)
    found = (1 + fault * c / n) * ((1 + c / (2 * n)) / (1 - c / (2 * n))) ** n
    return 1 / n, abs(found - np.exp(c)), (1, 2) if fault else 2


def truncated_domain(rng):
    """Simpson's rule for a Gaussian tail, cut off far out or too early."""
    n, start, early = counts(rng, (6, 14), most=500), rng.uniform(0.2, 1.5), rng.integers(2)

    def error(m, end):
        x = np.linspace(start, end, 2 * m + 1)
        f = np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)
        return abs((f[:-2:2] + 4 * f[1::2] + f[2::2]).sum() * (x[1] - x[0]) / 3 - ndtr(-start))

    end = rng.uniform(3.5, 4.5) if early else 9
    return 1 / n, [error(m, end) for m in n], (0, 4) if early else 4


def series_tail(rng):
    n, power = counts(rng), rng.uniform(1.5, 4)
    tails = np.cumsum(np.arange(200_000.0, 0, -1) ** -power)[::-1] + 200_000.5 ** (1 - power) / (power - 1)
    return 1 / n, tails[n], power - 1


def hemisphere_slices(rng):
    """The area of a half disc by the midpoint rule, with a smooth weight."""
    n, weight = counts(rng), rng.uniform(-0.8, 2)
    points = (2 * (np.arange(m) + 0.5) / m - 1 for m in n)
    found = [2 * np.mean(np.sqrt(1 - x**2) * (1 + weight * x**2)) for x in points]
    return 1 / n, abs(np.array(found) - np.pi / 2 - weight * np.pi / 8), 1.5


def stratified_sampling(rng):
    f, n = wave(rng), replicated(rng, 4, 5000)
    return 1 / n, [abs(f((np.arange(m) + rng.random(m)) / m).mean() - f(1, -1) + f(0, -1)) for m in n], 1.5


def noisy_derivative(rng):
    """Central differences of noisy data, with the step that balances the two errors."""
    f, x = wave(rng), np.linspace(0, 1, 40)
    delta = 1e-2 * float(rng.choice([2, 4, 10])) ** -np.arange(rng.integers(4, 9))

    def error(level):
        h = level ** (1 / 3) / 2
        return np.sqrt(np.mean(((f(x + h) - f(x - h) + level * rng.normal(size=x.size)) / (2 * h) - f(x, 1)) ** 2))

    return delta, [error(level) for level in delta], 2 / 3


HELD_OUT_FAMILIES = [
    neumann_condition, arc_length, monotone_interpolation, backward_differences, volterra, truncated_domain,
    series_tail, hemisphere_slices, stratified_sampling, noisy_derivative,
]  # fmt: skip
