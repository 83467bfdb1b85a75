"""Functions with right gradients. Each maps a generator to (function, point)."""

import numpy as np
from scipy.linalg import solve_banded
from scipy.optimize import rosen, rosen_der
from scipy.sparse import diags
from scipy.sparse.linalg import cg
from scipy.special import logsumexp, softmax


def linear(rng, n=30):
    slope = rng.normal(size=n)
    return lambda x: (slope @ x + 3, slope), rng.normal(size=n)


def stiff_quadratic(rng):
    curvature, centre = np.geomspace(1, 1e6, 20), rng.normal(size=20)
    return lambda x: (curvature @ (x - centre) ** 2 / 2, curvature * (x - centre)), centre + rng.normal(
        size=20
    ) / curvature


def rosenbrock(rng):
    return lambda x: (rosen(x), rosen_der(x)), rng.normal(size=8)


def waves(rng, n=50):
    k = rng.uniform(1, 3, n)
    return lambda x: (np.sin(k * x).sum(), k * np.cos(k * x)), rng.normal(size=n)


def fast_waves_far_out(rng):
    return lambda x: (np.sin(100 * x).sum(), 100 * np.cos(100 * x)), 50 + rng.normal(size=10)


def at_the_origin(rng):
    shift = rng.normal(size=12)
    return lambda x: (logsumexp(x + shift), softmax(x + shift)), np.zeros(12)


def entropy(rng):
    return lambda x: (x @ np.log(x), np.log(x) + 1), 10 ** rng.uniform(-3, 1, 15)


def matrix(rng):
    def log_determinant(x):
        return 2 * np.log(np.diag(np.linalg.cholesky(x @ x.T))).sum(), 2 * np.linalg.solve(x @ x.T, x)

    return log_determinant, rng.normal(size=(3, 5))


def total_variation(rng):
    return lambda x: (abs(np.diff(x)).sum(), -np.diff(np.sign(np.diff(x)), prepend=0, append=0)), rng.normal(size=200)


def scalar(rng):
    return lambda x: (np.exp(x), np.exp(x)), np.array(rng.normal())


def rescaled(unit, value_unit=1.0, offset=0.0):
    def case(rng):
        function, point = waves(rng, np.size(unit) if np.ndim(unit) else 50)

        def in_units(x):
            value, gradient = function(x / unit)
            return value_unit * value + offset, value_unit * gradient / unit

        return in_units, point * unit

    return case


def single_precision(cast_point):
    def case(rng):
        a, b = (rng.normal(size=shape).astype(np.float32) for shape in [(40, 20), 40])

        def misfit(x):
            hidden = np.tanh(a @ x.astype(np.float32) / 4)
            return np.sum((hidden - b) ** 2) / 2, a.T @ ((hidden - b) * (1 - hidden**2)) / 4

        return misfit, rng.normal(size=20).astype(np.float32 if cast_point else float)

    return case


def mixed_precision(rng):
    function, point = single_precision(cast_point=False)(rng)
    return lambda x: (float(function(x)[0]) + x @ x / 2, function(x)[1] + x), point


def diffusion(tolerance=None, penalty_in_gradient=1.0, weight=1e-3, n=60):
    """Least squares for the coefficient of -(a u')' = 1, with its adjoint; by conjugate gradients if inexact."""

    def solve(a, load):
        bands = n**2 * np.array([-a[:-1], a[:-1] + a[1:], -a[1:]])
        if tolerance is None:
            return solve_banded((1, 1), bands, load)
        stiffness = diags([bands[2, :-1], bands[1] + 1e3, bands[2, :-1]], [-1, 0, 1])
        return cg(stiffness, 1e2 * load, rtol=tolerance)[0]

    def case(rng):
        data = 0.05 * rng.random(n - 1)

        def objective(a):
            u = solve(a, np.ones(n - 1))
            slopes = [np.diff(v, prepend=0, append=0) for v in (u, solve(a, u - data))]
            misfit_gradient = -(n**2) * slopes[0] * slopes[1] / (1 if tolerance is None else 1e2)
            return (u - data) @ (u - data) / 2 + weight * a @ a / 2, misfit_gradient + penalty_in_gradient * weight * a

        return objective, 1 + rng.random(n)

    return case


def noisy(rng):
    function, point = waves(rng)
    return lambda x: (function(x)[0] + 1e-6 * rng.normal(), function(x)[1]), point


RIGHT = {
    case.__name__: case
    for case in [
        linear, stiff_quadratic, rosenbrock, waves, fast_waves_far_out, at_the_origin, entropy, matrix,
        total_variation, scalar, mixed_precision, noisy,
    ]
} | {
    "small units": rescaled(1e-9, 1e-20),
    "large units": rescaled(2e11, 1e15),
    "mixed units": rescaled(np.array([2e11, 1e-3, 0.3, 7850, 1e-9])),
    "large offset": rescaled(1.0, offset=1e9),
    "float32 point": single_precision(cast_point=True),
    "float32 inside": single_precision(cast_point=False),
    "adjoint": diffusion(),
    "inexact solve": diffusion(tolerance=1e-6),
    "many unknowns": lambda rng: waves(rng, 5000),
}  # fmt: skip
