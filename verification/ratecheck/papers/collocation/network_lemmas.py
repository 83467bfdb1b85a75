"""Parallelisation, concatenation, products and cut-offs."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies

from ratecheck.claims import PropertyClaim, Trial, altered_problem, altered_solution, edited, restated
from ratecheck.instances.networks import depth, evaluate, size
from refschemes.fields import Array
from refschemes.relu import Network, ProductProblem, concatenate, parallelise

HIDDEN = strategies.lists(strategies.integers(1, 4), min_size=1, max_size=3)
FACTORS: list[Callable[[Array], Array]] = [
    lambda x: np.interp(x, [-2, -1, 1, 2], [0, 1, 1, 0]),
    lambda x: np.interp(x, [-2, -1, 1, 2], [0, -1, 1, 0]),
    np.copy,
]
Measured = dict[str, float]


def random_network(trial: Trial, widths: list[int]) -> Network:
    layer = np.repeat(np.arange(len(widths)), widths)
    targets, sources = np.nonzero((layer[:, None] > layer) & (trial.rng.random((len(layer),) * 2) < 0.8))
    biases = trial.rng.standard_normal(len(layer)) * (layer > 0)
    return Network(np.array(widths), targets, sources, trial.rng.standard_normal(len(targets)), biases)


def without_skips(network: Network) -> Network:
    layer = np.repeat(np.arange(len(network.widths)), network.widths)
    return replace(network, weights=network.weights * (layer[network.targets] == layer[network.sources] + 1))


def relative_error(found: Array, expected: Array) -> float:
    return float(np.abs(found - expected).max() / (1 + np.abs(expected).max()))


def parallel(trial: Trial, hidden: list[list[int]], inputs: int, outputs: int, read: Any = copy) -> Measured:
    parts = [random_network(trial, [inputs, *widths, outputs]) for widths in hidden]
    factors, x = trial.rng.standard_normal(len(parts)), trial.rng.standard_normal((20, inputs))
    whole, expected = (
        parallelise(list(map(read, parts)), factors.tolist()),
        np.tensordot(factors, [evaluate(p, x) for p in parts], 1),
    )
    return {
        "values": relative_error(evaluate(whole, x), expected),
        "size": size(whole) / sum(map(size, parts)),
        "depth": depth(whole) / max(map(depth, parts)),
    }


def serial(trial: Trial, hidden: list[list[int]], inputs: int, outputs: int, read: Any = copy) -> Measured:
    first, second = (
        random_network(trial, [inputs, *hidden[0], outputs]),
        random_network(trial, [outputs, *hidden[-1], 2]),
    )
    whole, x = concatenate(read(first), read(second)), trial.rng.standard_normal((20, inputs))
    return {
        "values": relative_error(evaluate(whole, x), evaluate(second, evaluate(first, x))),
        "size": size(whole) / (2 * size(first) + 2 * size(second)),
        "depth": depth(whole) / (depth(first) + depth(second)),
    }


def product(trial: Trial, kinds: list[int], bits: float) -> Measured:
    d, tolerance, cut = len(kinds), 2.0**-bits, np.array(kinds) < 2
    network = trial.solve(ProductProblem(np.array(kinds), tolerance))
    # Uniform points make a long product tiny, so half of them lie near the corners.
    x = np.vstack(
        [trial.rng.uniform(-1, 1, (500, d)) * np.where(cut, 2.5, 1), trial.rng.uniform(1 - 1 / d, 1, (500, d))]
    )
    x *= trial.rng.choice([-1, 1], x.shape)
    expected = np.prod([FACTORS[kind](column) for kind, column in zip(kinds, x.T, strict=True)], axis=0)
    zeros, column = x.copy(), trial.rng.integers(d, size=len(x))
    zeros[np.arange(len(x)), column] = cut[column] * trial.rng.choice([-1e12, -2, 2, 2.1, 1e3], len(x))
    b = np.log2(d / tolerance)
    return {
        "accuracy": np.abs(evaluate(network, x) - expected[:, None]).max() / tolerance,
        "zeros": np.abs(evaluate(network, zeros)).max(),
        "size": size(network) / (d * (6 * b + 40)),
        "depth": depth(network) / (np.ceil(np.log2(d)) * (b + 6) + 3),
    }


def lemma(name: str, measure: Callable[..., Measured], aspect: str, limit: float, **fields: Any) -> PropertyClaim:
    quantity = {"values": "relative error", "zeros": "value where it must be 0"}.get(aspect, f"{aspect} over its bound")
    return PropertyClaim(
        id=f"collocation.relu.{name.replace('-', '_').replace(' ', '_')}.{aspect}",
        covers=[f"collocation/{name}"],
        role="as_printed",
        quantity=quantity,
        measure=lambda trial, **case: measure(trial, **case)[aspect],
        limit=limit,
        draws=25,
        **fields,
    )


def operation_claims(name: str, measure: Callable[..., Measured], statements: dict[str, str]) -> list[PropertyClaim]:
    shared = {
        "instance": "random networks with skip connections",
        "given": {
            "hidden": strategies.lists(HIDDEN, min_size=2, max_size=3),
            "inputs": strategies.integers(1, 3),
            "outputs": strategies.integers(1, 3),
        },
        "examples": [{"hidden": [[4, 4], [4, 4]], "inputs": 3, "outputs": 3}],
    }
    mutants = {
        "values": restated(
            "skip connections dropped",
            measure=lambda trial, **case: measure(trial, **case, read=without_skips)["values"],
        ),
        "size": restated("half the bound", limit=1 / 2),
        "depth": restated("a layer fewer", limit=0.85),
    }
    return [
        lemma(
            name,
            measure,
            aspect,
            1e-12 if aspect == "values" else 1,
            statement=text,
            mutants=[mutants[aspect]],
            **shared,
        )
        for aspect, text in statements.items()
    ]


FEWER_TEETH = altered_problem("two teeth too few", lambda problem: {"tolerance": min(32 * problem.tolerance, 0.25)})
MORE_TEETH = edited("two teeth per bit", {"np.ceil(-np.log2(tolerance) / 2) - 1": "2 * np.ceil(-np.log2(tolerance))"})
OFFSET = altered_solution("zeros only up to rounding", lambda _, n: {"biases": np.r_[n.biases[:-1], 1e-17]})
NO_SHRINK = edited("phi_1 not cut off", {"gate(circuit, x, 2 * outside)": "circuit.identity(x)"})


def product_claims(
    name: str, kinds: list[int], examples: list[list[int]], statements: dict[str, str]
) -> list[PropertyClaim]:
    shared = {
        "scheme": "product_network",
        "instance": "up to 9 factors, and tolerances from 2^-2 to 2^-40",
        "given": {
            "kinds": strategies.lists(strategies.sampled_from(kinds), min_size=1, max_size=9),
            "bits": strategies.floats(2, 40),
        },
        "examples": [{"kinds": example, "bits": bits} for example in examples for bits in (9, 33)],
    }
    cut = [NO_SHRINK] if 1 in kinds else []
    mutants = {"accuracy": [FEWER_TEETH, *cut], "zeros": [OFFSET, *cut], "size": [MORE_TEETH], "depth": [MORE_TEETH]}
    return [
        lemma(name, product, aspect, 0 if aspect == "zeros" else 1, statement=text, mutants=mutants[aspect], **shared)
        for aspect, text in statements.items()
    ]


CLAIMS = [
    *operation_claims(
        "parallelisation",
        parallel,
        {
            "values": "The parallelised network is the linear combination of the parts.",
            "size": "Its size is at most the sum of theirs.",
            "depth": "Its depth is at most the largest of theirs.",
        },
    ),
    *operation_claims(
        "concatenation",
        serial,
        {
            "values": "The concatenated network is the composition of the two.",
            "size": "Its size is at most twice the sum of theirs.",
            "depth": "Its depth is at most the sum of theirs.",
        },
    ),
    *product_claims(
        "product network",
        [2],
        [[2, 2], [2] * 7],
        {
            "accuracy": "The network is within the tolerance of the product on the cube.",
            "zeros": "It is exactly 0 wherever a factor is.",
            "size": "Its size is at most d (6 b + 40), with b = log2(d / tolerance).",
            "depth": "Its depth is at most ceil(log2 d) (b + 6) + 3.",
        },
    ),
    *product_claims(
        "cut-offs",
        [0, 1],
        [[0], [1], [1, 0, 1]],
        {
            "accuracy": "The network is within the tolerance of the product of cut-offs, everywhere.",
            "zeros": "It is exactly 0 outside [-2, 2]^d, however far.",
            "size": "The cut-offs stay within the size bound of the product.",
        },
    ),
]
