"""Parallelisation and concatenation."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies

from ratecheck.claims import PropertyClaim, Trial, restated
from ratecheck.instances.networks import depth, evaluate, size
from ratecheck.papers.collocation.lemmas import Measured, lemma
from refschemes.fields import Array
from refschemes.relu import Network, concatenate, parallelise

HIDDEN = strategies.lists(strategies.integers(1, 4), min_size=1, max_size=3)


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
    whole = parallelise(list(map(read, parts)), factors.tolist())
    expected = np.tensordot(factors, [evaluate(part, x) for part in parts], 1)
    return {
        "values": relative_error(evaluate(whole, x), expected),
        "size": size(whole) / sum(map(size, parts)),
        "depth": depth(whole) / max(map(depth, parts)),
    }


def serial(trial: Trial, hidden: list[list[int]], inputs: int, outputs: int, read: Any = copy) -> Measured:
    first = random_network(trial, [inputs, *hidden[0], outputs])
    second = random_network(trial, [outputs, *hidden[-1], 2])
    whole, x = concatenate(read(first), read(second)), trial.rng.standard_normal((20, inputs))
    return {
        "values": relative_error(evaluate(whole, x), evaluate(second, evaluate(first, x))),
        "size": size(whole) / (2 * size(first) + 2 * size(second)),
        "depth": depth(whole) / (depth(first) + depth(second)),
    }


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
]
