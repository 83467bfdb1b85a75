"""(4.2) and Lemmas 4.2, 5.2 and 5.3, on the reference's network. P = R^L W^(L-1); the constants are model-derived."""

from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement, pairwise
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ratecheck.claims import Claim, PropertyClaim, Trial, restated
from ratecheck.claims.inequalities import inequality, smaller_constant
from refschemes.fields import Array
from refschemes.solvers.networks.jets import tanh_derivatives
from refschemes.solvers.networks.network import Network, parallel
from refschemes.solvers.networks.start import as_tensor

M = 4 / 27**0.5  # the largest second derivative of tanh
SHAPES = {
    "d": st.integers(1, 3),
    "depth": st.integers(2, 4),
    "width": st.integers(3, 6),
    "alignment": st.floats(0, 1),
    "bias": st.floats(-1, 1),
}
NETWORKS = SHAPES | {"RW": st.floats(2, 12)}
ALIGNED = {"d": 1, "depth": 2, "width": 3, "alignment": 1.0, "bias": 0.0, "RW": 3.0}
INSTANCE = "networks whose parameters, bounded by R, blend random ones with the extreme R; points in [-1, 1]^d"


def drawn(
    rng: np.random.Generator, d: int, depth: int, width: int, alignment: float, bias: float, RW: float
) -> Network:
    layers = []
    for columns, rows in pairwise([d, *[width] * (depth - 1), 1]):
        layer = alignment + (1 - alignment) * rng.uniform(-1, 1, (rows, columns + 1))
        layer[:, -1] *= bias
        layers.append(as_tensor(RW / width * layer))
    return Network(layers)


def samples(rng: np.random.Generator, d: int) -> Array:
    """They crowd at the origin, where an aligned network is steepest."""
    return np.vstack([np.linspace(-1, 1, 101)[:, None] ** 3 * np.ones(d), rng.uniform(-1, 1, (50, d))])


def derivative_ratio(trial: Trial, order: int, **shape: Any) -> float:
    d, L, W, R = shape["d"], shape["depth"], shape["width"], shape["RW"] / shape["width"]
    wanted, P = list(combinations_with_replacement(range(d), order)), R**L * W ** (L - 1)
    jet = drawn(trial.common_rng, **shape).jet(as_tensor(samples(trial.rng, d)), *wanted)
    return max(float(jet[axes].abs().max()) for axes in wanted) / [R * (W + 1), P, M * P**2, 34 / 27 * P**3][order]


def lemma_4_2(order: int, bound: str, example: dict[str, Any], reached: float) -> Claim:
    what = "A network" if not order else f"Each partial derivative of order {order} of a network"
    return inequality(
        id=f"hybrid.network.derivative_bound.order{order}",
        statement=f"{what} of depth L >= 2, width W and parameter bound R, with RW >= 2, is at most {bound}.",
        covers=["survey/Lemma 4.2"],
        role="as_printed",
        instance=INSTANCE,
        measure=partial(derivative_ratio, order=order),
        given=NETWORKS,
        examples=[ALIGNED | example],
        mutants=[smaller_constant(reached)],
    )


def tanh_ratio(trial: Trial, order: int, x: float) -> float:
    return abs(float(tanh_derivatives(as_tensor(x), order)[order])) / [1, 1, M, 2][order]


def lipschitz_ratio(
    trial: Trial, order: int, moved: str, reach: float = 1, first_scale: float = 1, **shape: Any
) -> float:
    """Some parameters move a little, towards 0 so that R still bounds them."""
    network, points = drawn(trial.common_rng, **shape), as_tensor(reach * samples(trial.rng, shape["d"]))
    network.layers[0] *= first_scale
    d, L, W, R = shape["d"], shape["depth"], max(network.widths), shape["RW"] / shape["width"]
    other, size = Network([layer.clone() for layer in network.layers]), 1e-6 * R
    first, last = other.layers[0], other.layers[-1]
    for part in {"all": other.layers, "first weights": [first[:, :-1]], "last bias": [last[:, -1]]}[moved]:
        part -= size * (2.0 * (part >= 0) - 1)
    v, w = network(points, order), other(points, order)
    if not order:
        return float((v.value - w.value).abs().max()) / (2 * L * R ** (L - 1) * W**L * size)
    return float((v.gradient - w.gradient).norm(dim=1).max()) / (d**0.5 * L**2 * (R * W) ** (2 * L - 2) * size)


def parallel_gap(trial: Trial, join: Callable[[Network, Network], Network], other_width: int, **shape: Any) -> float:
    first, second = drawn(trial.rng, **shape), drawn(trial.rng, **shape | {"width": other_width})
    joint, points = join(first, second), as_tensor(samples(trial.rng, shape["d"]))
    outputs = zip(joint(points).value.T, (first, second), strict=True)
    gap = max(float((output - network(points).value).abs().max()) for output, network in outputs)
    return gap + abs(len(joint.layers) - shape["depth"]) + (max(joint.widths) > 2 * max(first.widths + second.widths))


def with_filled_blocks(first: Network, second: Network) -> Network:
    return Network([layer + 0.01 * (layer == 0) for layer in parallel(first, second).layers])


MOVES = {"moved": st.sampled_from(["all", "first weights", "last bias"])}
NARROW = {"d": 1, "depth": 2, "width": 1, "alignment": 1.0, "bias": 0.0, "RW": 1.0, "moved": "all"}
CORRECTED = SHAPES | MOVES | {"width": st.integers(1, 4), "RW": st.floats(1, 6)}
lemma_5_3 = partial(inequality, covers=["survey/Lemma 5.3"], instance=INSTANCE)
VALUES, GRADIENTS = (partial(lipschitz_ratio, order=order) for order in (0, 1))
WITHIN_HYPOTHESES = restated("the corrected hypotheses", given=CORRECTED, examples=[NARROW])

CLAIMS = [
    inequality(
        id="hybrid.network.tanh_bounds",
        statement="tanh and its first three derivatives are at most 1, 1, 4/(3 sqrt 3) < 1 and 2.",
        covers=["survey/(4.2)"],
        role="as_printed",
        measure=tanh_ratio,
        given={"order": st.integers(0, 3), "x": st.floats(-30, 30)},
        examples=[{"order": 2, "x": 0.6585}],
        mutants=[smaller_constant(0.99)],
    ),
    lemma_4_2(0, "R (W + 1)", {"bias": 1.0, "RW": 12.0}, 0.95),
    lemma_4_2(1, "P = R^L W^(L-1)", {}, 0.95),
    lemma_4_2(2, "4/(3 sqrt 3) P^2, with P = R^L W^(L-1)", {"RW": 2.0, "bias": 0.5}, 0.4),
    lemma_4_2(3, "34/27 P^3, with P = R^L W^(L-1)", {"RW": 2.0}, 0.3),
    PropertyClaim(
        id="hybrid.network.parallelisation",
        statement="Two networks of equal depth are the outputs of one, of that depth and at most twice the width.",
        covers=["survey/Lemma 5.2"],
        role="as_printed",
        instance=INSTANCE,
        quantity="largest difference of the outputs, plus any excess in depth or width",
        measure=partial(parallel_gap, join=parallel),
        limit=1e-12,
        given=NETWORKS | {"other_width": st.integers(1, 6)},
        examples=[ALIGNED | {"other_width": 2}],
        draws=40,
        mutants=[
            restated("blocks off the diagonal that are not 0", measure=partial(parallel_gap, join=with_filled_blocks))
        ],
    ),
    lemma_5_3(
        id="hybrid.network.lipschitz.values",
        statement="If RW >= 1 and the domain lies in [-1, 1]^d, a network moves by at most 2 L R^(L-1) W^L "
        "times the largest change of a parameter.",
        role="corrected",
        measure=VALUES,
        given=CORRECTED,
        examples=[NARROW],
        mutants=[smaller_constant(0.5)],
    ),
    lemma_5_3(
        id="hybrid.network.lipschitz.gradients",
        statement="Under the same hypotheses its gradient moves by at most sqrt(d) L^2 (RW)^(2L-2) times that.",
        role="corrected",
        measure=GRADIENTS,
        given=CORRECTED,
        examples=[NARROW],
        mutants=[smaller_constant(0.4)],
    ),
    lemma_5_3(
        id="hybrid.network.lipschitz.small_parameters",
        statement="Without RW >= 1 the bound is false: the last bias moves the network by more.",
        role="counterexample",
        measure=VALUES,
        given=CORRECTED | {"RW": st.floats(0.05, 1)},
        examples=[NARROW | {"RW": 0.1, "moved": "last bias"}],
        mutants=[WITHIN_HYPOTHESES],
    ),
    lemma_5_3(
        id="hybrid.network.lipschitz.large_domain",
        statement="On a large domain the bound is false: a first weight moves the network in proportion to x.",
        role="counterexample",
        measure=VALUES,
        given=CORRECTED | {"reach": st.floats(1, 100), "first_scale": st.floats(0, 1)},
        examples=[NARROW | {"first_scale": 0.0, "reach": 100.0, "moved": "first weights"}],
        mutants=[WITHIN_HYPOTHESES],
    ),
]
