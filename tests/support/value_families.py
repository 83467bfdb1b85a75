"""Ladders of values whose limit is known. A family maps a generator to (value as a function of n, limit)."""

import math

import numpy as np
from scipy.linalg import eigh_tridiagonal, expm
from scipy.special import ellipe, ndtr
from scipy.stats import binom

from support.fault_families import RULES
from support.method_families import solve_tridiagonal, wave


def rule(rng, f):
    nodes, weights, _ = RULES[rng.choice(list(RULES))]
    return lambda n: (f((np.arange(n)[:, None] + nodes) / n) @ weights).mean()


def smooth_integral(rng):
    f = wave(rng)
    return rule(rng, f), f(1, -1) - f(0, -1)


def singular_integral(rng):
    f, power = wave(rng), rng.choice([0.25, 0.5, 1.5])
    return rule(rng, lambda x: f(x) + x**power), f(1, -1) - f(0, -1) + 1 / (power + 1)


def kinked_integral(rng):
    f, place = wave(rng), rng.uniform(0.1, 0.9)
    return rule(rng, lambda x: f(x) + abs(x - place)), f(1, -1) - f(0, -1) + (place**2 + (1 - place) ** 2) / 2


def derivative(rng):
    f, x, central = wave(rng), rng.random(), rng.integers(2)
    return lambda n: (f(x + 1 / n) - f(x - central / n)) * n / (1 + central), f(x, 1)


def time_stepping(rng):
    rate, order = rng.uniform(-2, 1) + 1j * rng.uniform(0, 4), rng.integers(1, 5)
    return lambda n: (np.cumprod([1, *(rate / n / np.arange(1, order + 1))]).sum() ** n).real, np.exp(rate).real


def eigenvalue(rng):
    mode, wall = rng.integers(1, 3), rng.choice([0, rng.uniform(0.1, 1)])

    def value(n):
        return eigh_tridiagonal(np.full(n - 1, 2.0), -np.ones(n - 2), True, "i", (mode - 1,) * 2)[0] * (n + wall) ** 2

    return value, (mode * np.pi) ** 2


def printed_integral(rng):
    (value, limit), digits = smooth_integral(rng), rng.integers(5, 9)
    return lambda n: float(f"{value(n):.{digits}g}"), limit


def layer_content(rng):
    peclet, upwind = rng.uniform(2, 20), rng.integers(2)

    def value(n):
        drift = peclet / (2 * n)
        spread, load = 1 + upwind * drift, np.eye(1, n - 1, n - 2)[0]
        return (solve_tridiagonal(-spread - drift, 2 * spread, drift - spread, (spread - drift) * load).sum() + 0.5) / n

    return value, 1 / peclet - 1 / np.expm1(peclet)


def perimeter(rng):
    width = rng.uniform(0.2, 0.9)

    def value(n):
        t = np.linspace(0, 2 * np.pi, n + 1)
        return abs(np.diff(np.cos(t) + 1j * width * np.sin(t))).sum()

    return value, 4 * ellipe(1 - width**2)


def splitting(rng):
    (a, b), share = rng.normal(size=(2, 3, 3)), rng.choice([0.5, 1])

    def value(n):
        return np.linalg.matrix_power(expm(share * a / n) @ expm(b / n) @ expm((1 - share) * a / n), n)[0, 0]

    return value, expm(a + b)[0, 0]


def partial_sum(rng):
    power = rng.choice([2, 4])
    return lambda n: (np.arange(1.0, n + 1) ** -power).sum(), {2: np.pi**2 / 6, 4: np.pi**4 / 90}[power]


def fractional_derivative(rng):
    alpha, power = rng.uniform(0.2, 0.8), rng.uniform(2, 4)

    def value(n):
        t = np.linspace(0, 1, n + 1)
        return -n * np.diff(t**power) @ np.diff((1 - t) ** (1 - alpha)) / math.gamma(2 - alpha)

    return value, math.gamma(power + 1) / math.gamma(power + 1 - alpha)


def logarithmic_integral(rng):
    size = rng.uniform(0, 2)
    return lambda n: np.mean((x := (np.arange(n) + 0.5) / n) * np.log(x) - size * x**2), -1 / 4 - size / 3


def binomial_option(rng):
    """A call option on a random walk, whose price oscillates with the number of steps."""
    strike = rng.uniform(-0.5, 0.5)

    def value(n):
        ups = np.arange(n + 1)
        return binom.pmf(ups, n, 0.5) @ np.maximum((2 * ups - n) / np.sqrt(n) - strike, 0)

    return value, np.exp(-(strike**2) / 2) / np.sqrt(2 * np.pi) - strike * ndtr(-strike)


DEVELOPED_ON = [
    smooth_integral, singular_integral, kinked_integral, derivative, time_stepping, eigenvalue, printed_integral,
]  # fmt: skip
HELD_OUT = [
    layer_content, perimeter, splitting, partial_sum, fractional_derivative, logarithmic_integral, binomial_option,
]  # fmt: skip


def ladders(seed, per_family, families):
    """Yield (family, n, values, limit), with 3 to 6 levels and constant or changing ratios."""
    for family in families:
        rng = np.random.default_rng([seed, *family.__name__.encode()])
        for _ in range(per_family):
            (value, limit), count, ratio = family(rng), rng.integers(2, 6), rng.choice([1.4, 2, 2, 2, 3, 0])
            ratios = np.full(count, ratio) if ratio else rng.uniform(1.3, 2.5, count)
            n = np.round(rng.integers(4, 12) * np.cumprod([1, *ratios])).astype(int)
            yield family.__name__, n, np.array([value(m) for m in n]), limit
