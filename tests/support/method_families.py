"""Error tables from real runs of methods whose order is known, model-labelled from theory.

A family maps a generator to (h, error, true order). `labelled_tables` then claims the true order for
half of the tables and a higher one for the rest. No table is filtered out, however undecidable.
"""

import math

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.linalg import expm, solve_banded
from scipy.stats import qmc


def counts(rng, first=(3, 12), most=4000):
    ratio = rng.choice([1.3, 1.5, 2, 2, 2, 3, 0])
    ratios = np.full(rng.integers(3, 10), ratio) if ratio else rng.uniform(1.2, 2.8, rng.integers(3, 9))
    n = np.unique(np.round(rng.integers(*first) * np.cumprod([1, *ratios])).astype(int))
    return n[n <= most]


def wave(rng):
    """f(x) = Re c exp(k x), as a function of the point and the order of the derivative."""
    c, k = np.exp(6j * rng.random()), rng.uniform(-1, 1) + 1j * rng.uniform(1, 5)
    return lambda x, derivative=0: np.real(c * k**derivative * np.exp(k * x))


def solve_tridiagonal(below, diagonal, above, load):
    return solve_banded((1, 1), np.broadcast_arrays(above, diagonal, below, load)[:3], load)


def difference_errors(rng, h):
    stencils = [([0, 1], 1, 1), ([-1, 1], 1, 2), ([-1, 0, 1], 2, 2), ([0, 1, 2], 2, 1), ([-1, 0, 1, 2], 1, 3)]
    stencils += [([-2, -1, 1, 2], 1, 4), ([-2, -1, 0, 1, 2], 2, 4), ([-3, -2, -1, 1, 2, 3], 1, 6)]
    offsets, derivative, order = stencils[rng.integers(len(stencils))]
    moments = math.factorial(derivative) * np.eye(len(offsets))[derivative]
    weights = np.linalg.solve(np.vander(offsets, increasing=True).T, moments)
    f, x = wave(rng), rng.random()
    return h, abs(f(x + np.outer(h, offsets)) @ weights / h**derivative - f(x, derivative)), order


def finite_differences(rng):
    return difference_errors(rng, 1 / counts(rng))


def differences_into_round_off(rng):
    return difference_errors(rng, 0.2 * float(rng.choice([4, 10])) ** -np.arange(rng.integers(6, 11)))


def gauss(f, n, points):
    nodes, weights = np.polynomial.legendre.leggauss(points)
    return (f((np.arange(n)[:, None] + (nodes + 1) / 2) / n) @ weights).sum() / (2 * n)


def quadrature(rng):
    f, n, points = wave(rng), counts(rng, (2, 8)), rng.integers(1, 4)
    return 1 / n, [abs(gauss(f, m, points) - f(1, -1) + f(0, -1)) for m in n], 2 * points


def singular_quadrature(rng):
    f, n, points, power = wave(rng), counts(rng), rng.integers(1, 4), rng.choice([-0.5, 0.5, 1.5])
    exact = f(1, -1) - f(0, -1) + 1 / (power + 1)
    error = [abs(gauss(lambda x: f(x) + x**power, m, points) - exact) for m in n]
    return 1 / n, error, min(2 * points, power + 1)


def runge_kutta(rng):
    tableaux = [([[]], [1], 1), ([[], [1]], [0.5, 0.5], 2), ([[], [0.5], [-1, 2]], [1 / 6, 2 / 3, 1 / 6], 3)]
    tableaux += [([[], [0.5], [0, 0.5], [0, 0, 1]], [1 / 6, 1 / 3, 1 / 3, 1 / 6], 4)]
    rows, weights, order = tableaux[rng.integers(4)]
    f, n, stiffness = wave(rng), counts(rng, most=600), rng.uniform(0.5, 12)

    def error(steps):
        y, h = f(0), 1 / steps
        for step in range(steps):
            slopes = []
            for row in rows:
                t = (step + sum(row)) * h
                slopes.append(f(t, 1) - stiffness * (y + h * np.dot(row, slopes) - f(t)))
            y += h * np.dot(weights, slopes)
        return abs(y - f(1))

    return 1 / n, [error(m) for m in n], order


def poisson_errors(f, n, boundary_fault=0.0, load_fault=0.0, jitter=None):
    x = np.linspace(0, 1, n + 1)
    if jitter is not None:
        x[1:-1] += jitter.uniform(-0.3, 0.3, n - 1) / n
    w = 1 / np.diff(x)
    load = -(f(x[1:-1], 2) + load_fault) * (x[2:] - x[:-2]) / 2
    load[0] += w[0] * (f(0) + boundary_fault / n)
    load[-1] += w[-1] * f(1)
    u = solve_banded((1, 1), np.array([-w[:-1], w[:-1] + w[1:], -w[1:]]), load)
    return abs(u - f(x[1:-1])).max()


def boundary_fault(rng):
    f, n, fault = wave(rng), counts(rng, (6, 16)), rng.choice([-1, 0, 0, 1]) * 10 ** rng.uniform(-1.5, 0)
    return 1 / n, [poisson_errors(f, m, boundary_fault=fault) for m in n], (1, 2) if fault else 2


def stall(rng):
    f, n = wave(rng), counts(rng, (6, 16))
    fault = rng.choice([-8, 8]) * poisson_errors(f, n[-1]) * 10 ** rng.uniform(0, 1.5)
    fault = np.sign(fault) * max(abs(fault), 1e-2 * poisson_errors(f, n[0]))
    return 1 / n, [poisson_errors(f, m, load_fault=fault) for m in n], (0, 2)


def solver_floor(rng):
    f, n = wave(rng), 4 * rng.choice([2, 3]) ** np.arange(rng.integers(6, 9))
    signed = np.array([gauss(f, m, 2) - f(1, -1) + f(0, -1) for m in n])
    return 1 / n, abs(signed + rng.choice([-1, 1]) * signed[0] * 10 ** rng.uniform(-8, -5.2)), 4


def random_meshes(rng):
    f, n = wave(rng), counts(rng, (8, 20))
    return 1 / n, [poisson_errors(f, m, jitter=rng) for m in n], 2


def splines(rng):
    f, n, natural = wave(rng), counts(rng, (4, 12), most=1000), rng.random() < 0.5

    def error(m):
        knots, x = np.linspace(0, 1, m + 1), np.linspace(0, 1, 7 * m + 1)
        return abs(CubicSpline(knots, f(knots), bc_type="natural" if natural else "not-a-knot")(x) - f(x)).max()

    return 1 / n, [error(m) for m in n], 2 if natural else 4


def splitting(rng):
    (a, b), n, strang = rng.normal(size=(2, 4, 4)), counts(rng), rng.random() < 0.5
    steps = [expm(a / (2 * m)) @ expm(b / m) @ expm(a / (2 * m)) if strang else expm(a / m) @ expm(b / m) for m in n]
    error = [np.linalg.norm(np.linalg.matrix_power(s, m) - expm(a + b)) for s, m in zip(steps, n, strict=True)]
    return 1 / n, error, 1 + strang


def upwind_jump(rng):
    n, speed = counts(rng, (20, 50)), rng.uniform(0.2, 0.4)

    def error(m):
        x = (np.arange(m) + 0.5) / m
        symbol = 1 - speed + speed * np.exp(-2j * np.pi * np.fft.fftfreq(m))
        u = np.fft.ifft(np.fft.fft(abs(x - 0.3) < 0.17) * symbol**m).real
        return abs(u - (abs(x - speed - 0.3) < 0.17)).mean()

    return 1 / n, [error(m) for m in n], 0.5


def replicated(rng, first, most):
    n = first * rng.choice([2, 4]) ** np.arange(rng.integers(6, 10))
    return np.repeat(n[n <= most], rng.choice([8, 12, 16]))


def monte_carlo(rng):
    f, n = wave(rng), replicated(rng, 16, 70000)
    return 1 / n, [abs(f(rng.random(m)).mean() - f(1, -1) + f(0, -1)) for m in n], 0.5


def scrambled_sobol(rng):
    n, radius = replicated(rng, 16, 5000), rng.uniform(0.5, 1)
    inside = [(np.hypot(*qmc.Sobol(2, rng=rng).random(m).T) < radius).mean() for m in n]
    return 1 / n, abs(np.array(inside) - np.pi * radius**2 / 4), 0.75


def euler_maruyama(rng):
    n, noise = replicated(rng, 4, 2000), rng.uniform(0.5, 1)
    paths = (rng.normal(size=(20, m)) / np.sqrt(m) for m in n)
    ends = (np.prod(1 + noise * dw, axis=1) - np.exp(noise * dw.sum(axis=1) - noise**2 / 2) for dw in paths)
    return 1 / n, [abs(end).mean() for end in ends], 0.5


def spectral_tikhonov(rng):
    smoothness = rng.choice([1 / 22, 1 / 6, 1 / 2])
    delta = 1e-2 * float(rng.choice([2, 4, 10])) ** -np.arange(rng.integers(4, 10))
    sigma = np.geomspace(1, 1e-12, 1500)
    truth = sigma ** (2 * smoothness) / np.sqrt(sigma.size)

    def error(level):
        gamma, noise = level ** (2 / (2 * smoothness + 1)), rng.normal(size=sigma.size)
        data = sigma * truth + level * noise / np.linalg.norm(noise)
        return np.linalg.norm(sigma * data / (sigma**2 + gamma) - truth)

    return delta, [error(level) for level in delta], 2 * smoothness / (2 * smoothness + 1)


FAMILIES = [
    finite_differences, differences_into_round_off, quadrature, singular_quadrature, runge_kutta,
    boundary_fault, stall, solver_floor, random_meshes, splines, splitting, upwind_jump,
    monte_carlo, scrambled_sobol, euler_maruyama, spectral_tikhonov,
]  # fmt: skip


def labelled_tables(seed, per_family, families=FAMILIES):
    """Yield (family, h, error, claimed order, whether the method meets it)."""
    for family in families:
        rng = np.random.default_rng([seed, *family.__name__.encode()])
        for index in range(per_family):
            h, error, order = family(rng)
            # A faulty method comes with the order that it was meant to have.
            true, claim = order if isinstance(order, tuple) else (order, order + index % 2 * min(order, 1))
            yield family.__name__, h, np.array(error), float(claim), bool(true >= claim)
