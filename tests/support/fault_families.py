"""More families of error tables, in which a second term competes with the leading one: a fault, a corner or a kink."""

from functools import cache

import numpy as np
import skfem
from skfem.models import laplace

from support.method_families import (
    boundary_fault,
    counts,
    differences_into_round_off,
    quadrature,
    runge_kutta,
    solve_tridiagonal,
    stall,
    wave,
)

RULES = {  # nodes and weights on [0, 1], and the order
    "midpoint": ([0.5], [1], 2),
    "trapezoid": ([0, 1], [0.5, 0.5], 2),
    "radau": ([1 / 3, 1], [0.75, 0.25], 3),
    "simpson": ([0, 0.5, 1], [1 / 6, 2 / 3, 1 / 6], 4),
    "gauss": ([0.5 - 12**-0.5, 0.5 + 12**-0.5], [0.5, 0.5], 4),
}


def composite(rng, f, exact, n):
    """The signed errors of a random rule, and its order."""
    nodes, weights, order = RULES[rng.choice(list(RULES))]
    return np.array([(f((np.arange(m)[:, None] + nodes) / m) @ weights).mean() - exact for m in n]), order


def weak_singularity(rng):
    f, n, power = wave(rng), counts(rng), rng.choice([0.25, 0.5, 1.25, 1.5, 2.25, 2.5])
    size = 10 ** rng.uniform(-0.5, 1)
    error, order = composite(rng, lambda x: f(x) + size * x**power, f(1, -1) - f(0, -1) + size / (power + 1), n)
    true = min(order, power + 1)
    return 1 / n, abs(error), (true, order) if order - true >= 0.5 and rng.random() < 0.5 else true


def interior_kink(rng):
    n, place, power = counts(rng), rng.uniform(0.1, 0.9), rng.choice([0.5, 1.0])
    exact = (place ** (power + 1) + (1 - place) ** (power + 1)) / (power + 1)
    return 1 / n, abs(composite(rng, lambda x: abs(x - place) ** power, exact, n)[0]), power + 1


def logarithmic_factor(rng):
    """The error is h^2 log h, so every order below 2 holds."""
    n, size = counts(rng), rng.uniform(0, 2)
    error = [np.mean(x * np.log(x) - size * x**2) + 1 / 4 + size / 3 for x in ((np.arange(m) + 0.5) / m for m in n)]
    return 1 / n, np.abs(error), (2, rng.choice([1.75, 1.9, 2.6, 3]))


@cache
def l_shape_products(n):
    """Inner products, in L2 and H1, of the errors of linear elements for a singular and a smooth harmonic function."""
    ticks = np.linspace(-1, 1, 2 * n + 1)
    square = skfem.MeshTri.init_tensor(ticks, ticks)
    basis = skfem.Basis(square.remove_elements(lambda x: (x[0] > 0) & (x[1] < 0)), skfem.ElementTriP1(), intorder=4)
    stiffness, points = laplace.assemble(basis), np.array(basis.global_coordinates())

    def corner(x, power):
        return np.hypot(*x) ** power * np.exp(1j * power * (np.arctan2(x[1], x[0]) % (2 * np.pi)))

    def smooth(x):
        return np.exp(x[0] + 1j * x[1])

    errors = []
    for f, df in [(lambda x: corner(x, 2 / 3), lambda x: 2 / 3 * corner(x, -1 / 3)), (smooth, smooth)]:
        u = basis.interpolate(skfem.solve(*skfem.condense(stiffness, x=f(basis.doflocs).imag, D=basis.get_dofs())))
        errors.append([np.array(u) - f(points).imag, u.grad[0] - df(points).imag, u.grad[1] - df(points).real])
    products = np.einsum("ickq,jckq,kq->cij", errors, errors, basis.dx)
    return products[0], products[1] + products[2]


def l_shape(rng):
    ladder = np.array([2, 3, 4, 6, 8, 12, 16, 24, 32, 48])[rng.integers(3) :: rng.integers(1, 3)]
    n, mix, derivative = ladder[: rng.integers(4, 10)], np.array([1, rng.uniform(0, 1.2)]), rng.integers(2)
    error = [np.sqrt(mix @ l_shape_products(m)[derivative] @ mix) for m in n]
    smooth_order = 2 - derivative
    return 1 / n, error, (2 / 3 * smooth_order, rng.choice([2 / 3, 1]) * smooth_order)


def wrong_tableau_entry(rng):
    """A third-order Runge-Kutta method, in half of the tables with one entry mistyped."""
    f, n, stiffness = wave(rng), counts(rng, most=600), rng.uniform(0.5, 4)
    fault = rng.choice([-1, 0, 0, 1]) * 10 ** rng.uniform(-3, -0.5)

    def error(steps):
        y, h = f(0), 1 / steps
        for t in np.arange(steps) * h:
            k1 = f(t, 1) - stiffness * (y - f(t))
            k2 = f(t + h, 1) - stiffness * (y + h * k1 - f(t + h))
            k3 = f(t + h / 2, 1) - stiffness * (y + h * ((1 + fault) * k1 + k2) / 4 - f(t + h / 2))
            y += h * (k1 + k2 + 4 * k3) / 6
        return abs(y - f(1))

    return 1 / n, [error(m) for m in n], (1, 3) if fault else 3


def multistep_start(rng):
    """Adams-Bashforth, started by a Taylor method whose order may be too low."""
    weights = [[3 / 2, -1 / 2], [23 / 12, -16 / 12, 5 / 12], [55 / 24, -59 / 24, 37 / 24, -9 / 24]][rng.integers(3)]
    order, n, rate = len(weights), counts(rng, (6, 14), most=1500), rng.uniform(-1.5, 1) + 1j * rng.uniform(0, 4)
    start_order = rng.integers(1, order + 1)

    def error(steps):
        z = rate / steps
        y = list(np.cumprod([1, *(z / np.arange(1, start_order + 1))]).sum() ** np.arange(order))
        while len(y) <= steps:
            y.append(y[-1] + z * sum(weight * y[-1 - back] for back, weight in enumerate(weights)))
        return abs((y[-1] - np.exp(rate)).real)

    return 1 / n, [error(m) for m in n], (min(order, start_order + 1), order)


def compact_boundary_fault(rng):
    """Numerov's fourth-order scheme, in half of the tables with a boundary value of lower order."""
    f, n, power = wave(rng), counts(rng, (4, 12), most=1000), rng.integers(1, 4)
    fault = rng.choice([-1, 0, 0, 1]) * 10 ** rng.uniform(-4 + power, -1 + power / 2)

    def error(m):
        x = np.linspace(0, 1, m + 1)
        load = -(f(x[:-2], 2) + 10 * f(x[1:-1], 2) + f(x[2:], 2)) / (12 * m**2)
        load[0] += f(0) + fault / m**power
        load[-1] += f(1)
        return abs(solve_tridiagonal(-1, 2, -1, load) - f(x[1:-1])).max()

    return 1 / n, [error(m) for m in n], (power, 4) if fault else 4


def stiff_order_reduction(rng):
    """A second-order diagonally implicit method, which has order 1 while the step is long beside 1/stiffness."""
    f, n, stiffness, gamma = wave(rng), counts(rng, most=500), rng.choice([1, 1e6]), 1 - 0.5**0.5

    def slope(t, y, h):
        return (f(t, 1) - stiffness * (y - f(t))) / (1 + stiffness * gamma * h)

    def error(steps):
        y, h = f(0), 1 / steps
        for t in np.arange(steps) * h:
            y += (1 - gamma) * h * slope(t + gamma * h, y, h)
            y += gamma * h * slope(t + h, y, h)
        return abs(y - f(1))

    return 1 / n, [error(m) for m in n], 2 if stiffness == 1 else 1


def milstein(rng):
    ladder = np.round(4 * rng.choice([1.5, 2, 3]) ** np.arange(rng.integers(4, 7))).astype(int)
    n, noise = np.repeat(ladder, rng.choice([3, 5, 8])), rng.uniform(0.5, 1)

    def error(m):
        dw = noise * rng.normal(size=(30, m)) / np.sqrt(m)
        return abs(np.prod(1 + dw + (dw**2 - noise**2 / m) / 2, axis=1) - np.exp(dw.sum(axis=1) - noise**2 / 2)).mean()

    return 1 / n, [error(m) for m in n], 1


def other_units(rng):
    family = rng.choice([stall, boundary_fault, quadrature, runge_kutta, differences_into_round_off])
    h, error, order = family(rng)
    return h, np.array(error) * rng.choice([1e-6, 1e-3, 1e6]), order


FAULT_FAMILIES = [
    weak_singularity, interior_kink, logarithmic_factor, l_shape, wrong_tableau_entry, multistep_start,
    compact_boundary_fault, stiff_order_reduction, milstein, other_units,
]  # fmt: skip
