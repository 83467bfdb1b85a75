"""The schemes that train no network give the same answer in any units, and with any weight."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratecheck.instances import diffusion_problems as problems
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import DiffusionSolution, x, y, z
from ratecheck.instances.meshes import irregular_mesh
from refschemes.collocation import SparseGrid, least_sigma
from refschemes.fem import (
    RichterProblem,
    TikhonovProblem,
    WangZouProblem,
    falk,
    kohn_lowe,
    richter,
    tikhonov,
    wang_zou,
)
from refschemes.multistep import MultistepProblem, adams_bashforth, adams_moulton, bdf, multistep


def powers_of_ten(least, most):
    return st.floats(least, most).map(lambda exponent: 10.0**exponent)


UNITS = st.tuples(powers_of_ten(-6, 4), powers_of_ten(-12, 12), powers_of_ten(-9, 6))  # of length, a and u
SEEDS = st.integers(0, 2**32)
CONSTANT = {d: DiffusionSolution(1 + 0 * x, u, d) for d, u in {1: x, 2: x + y / 2, 3: x + y / 2 - z / 3}.items()}


def in_units(problem, length, a, u):
    d = problem.points.shape[1]
    factors = dict.fromkeys(("points", "state_nodes", "coefficient_nodes"), length)
    factors |= dict.fromkeys(("lower", "upper", "start"), a)
    factors |= {"data": u, "source": a * u / length**2, "flux": a * u / length, "load": a * u * length ** (d - 2)}
    factors["gamma"] = (length * u / a) ** 2
    return replace(problem, **{name: value * factors[name] for name, value in vars(problem).items() if name in factors})


def with_constant_coefficient(scheme, mesh):
    """Exact data for a = 1."""
    space, exact = Space(mesh), CONSTANT[mesh.dim()]
    if scheme is tikhonov:
        source = 10 + 5 * mesh.p[0]
        data = space.solve(space.laplace, space.mass @ source)
        return TikhonovProblem(mesh.p.T, mesh.t.T, space.boundary, source, data, 1, 0.5, 5, 2)
    pose = problems.wang_zou_problem if scheme is wang_zou else problems.kohn_lowe_problem
    u = exact.u(space.nodes)
    return replace(pose(space, exact, 1).problem, data=u - space.mean(u))


@pytest.mark.parametrize("scheme", [tikhonov, wang_zou, kohn_lowe])
@given(st.sampled_from([(1, 10), (1, 300), (2, 6), (3, 3)]), UNITS, st.integers(-30, 40), powers_of_ten(-5, 5), SEEDS)
def test_exact_data_give_their_constant_for_every_gamma(scheme, size, units, log_gamma, start, seed):
    plain = with_constant_coefficient(scheme, irregular_mesh(*size, np.random.default_rng(seed)))
    problem = in_units(replace(plain, gamma=10.0**log_gamma, lower=1e-6, upper=1e6, start=start), *units)
    np.testing.assert_allclose(scheme(problem).coefficient, units[1], rtol=1e-6)


@pytest.mark.parametrize(("length", "a", "f"), [(1, 2e11, 1e6), (1e-3, 2, 1)], ids=["steel", "millimetre"])
def test_bars(length, a, f):
    s, cells, source = np.linspace(0, length, 101), np.c_[:100, 1:101], np.full(101, f)
    settings = 1e-6, a / 100, a * 100, a / 2
    u = f * s * (length - s) / (2 * a)
    held = TikhonovProblem(s, cells, [0, 100], source, u, *settings)
    loaded = WangZouProblem(s, cells, [0, 100], [-f * length / 2] * 2, source, u, *settings)
    np.testing.assert_allclose(tikhonov(held).coefficient, a, rtol=1e-9)
    np.testing.assert_allclose(wang_zou(loaded).coefficient, a, rtol=1e-6)


@given(st.integers(8, 40), st.sampled_from([(0.5, 5), (0.5, 1.5)]), SEEDS)
def test_a_huge_gamma_gives_the_best_constant_in_the_box(log_gamma, box, seed):
    space = Space(irregular_mesh(2, 6, np.random.default_rng(seed)))
    problem = problems.tikhonov_problem(space, problems.SOLUTIONS[2], 10.0**log_gamma).problem
    u = space.solve(space.laplace, space.mass @ problem.source)
    best = (u @ space.mass @ u) / (u @ space.mass @ problem.data)
    found = tikhonov(replace(problem, lower=box[0], upper=box[1], start=1)).coefficient
    np.testing.assert_allclose(found, min(best, box[1]), rtol=1e-6)


POSERS = {
    tikhonov: lambda mesh, box: problems.tikhonov_problem(Space(mesh), problems.SOLUTIONS[2], 1e-4, box),
    wang_zou: lambda mesh, box: problems.wang_zou_problem(Space(mesh), problems.OBLIQUE, 1e-5, box),
    falk: lambda mesh, box: problems.falk_problem(mesh, problems.OBLIQUE, 1, box),
}


@pytest.mark.parametrize("scheme", POSERS)
@settings(max_examples=20)
@given(UNITS, st.sampled_from([problems.WIDE, problems.TIGHT]), SEEDS)
def test_the_minimiser_follows_the_units(scheme, units, box, seed):
    problem = POSERS[scheme](irregular_mesh(2, 4, np.random.default_rng(seed)), box).problem
    found = scheme(in_units(problem, *units)).coefficient
    np.testing.assert_allclose(found / units[1], scheme(problem).coefficient, rtol=1e-5)


@given(UNITS)
def test_kohn_lowe_follows_the_units_of_values(units):
    """(3.21) adds terms of different dimensions, so it does depend on the unit of length."""
    _, a, u = units
    problem = problems.kohn_lowe_problem(Space(irregular_mesh(2, 4, np.random.default_rng(0))), problems.OBLIQUE, 1e-3)
    scaled = replace(in_units(problem.problem, 1, a, u), gamma=1e-3 * u**2)
    np.testing.assert_allclose(kohn_lowe(scaled).coefficient / a, kohn_lowe(problem.problem).coefficient, rtol=1e-6)


@given(UNITS)
def test_richter_follows_the_units(units):
    (length, a, u), (s, t) = units, np.mgrid[-1:10, -1:10] / 8
    inflow = np.where((s == 0) | (t == 0), 2 + s, 0)[1:-1, 1:-1]
    plain = RichterProblem(s + t / 2 + s**2 / 4, np.cos(s + t)[1:-1, 1:-1] - 3, inflow, 1 / 8)
    scaled = RichterProblem(u * plain.state, a * u / length**2 * plain.source, a * inflow, length / 8)
    np.testing.assert_allclose(richter(scaled).coefficient / a, richter(plain).coefficient, rtol=1e-10)


@given(UNITS, st.sampled_from([bdf(3), adams_bashforth(6), adams_moulton(1)]))
def test_multistep_follows_the_units_of_each_component(units, method):
    (time, *sizes), t = units, np.linspace(0, 1, 41)
    states = np.c_[np.cos(t), np.sin(t)]
    found = multistep(MultistepProblem(states * sizes, time / 40, *method)).dynamics
    plain = multistep(MultistepProblem(states, 1 / 40, *method)).dynamics
    np.testing.assert_allclose(found * time / sizes, plain, atol=1e-9)


@given(UNITS)
def test_a_surrogate_follows_the_units_of_each_output(units):
    grid = SparseGrid(least_sigma([2, 3], 12))
    values = np.exp(grid.points @ [0.3, 0.1])
    found = grid.interpolate(np.outer(values, units))([0.5, -1])
    np.testing.assert_allclose(found / units, grid.interpolate(values)([0.5, -1]), rtol=1e-12)
