"""Products and cut-offs."""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies

from ratecheck.claims import PropertyClaim, Trial, altered_problem, altered_solution, edited
from ratecheck.instances.networks import depth, evaluate, size
from ratecheck.papers.collocation.lemmas import Measured, lemma, quantity_of
from refschemes.fields import Array
from refschemes.relu import ProductProblem

FACTORS: list[Callable[[Array], Array]] = [
    lambda x: np.interp(x, [-2, -1, 1, 2], [0, 1, 1, 0]),
    lambda x: np.interp(x, [-2, -1, 1, 2], [0, -1, 1, 0]),
    np.copy,
]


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
    errors = np.abs(evaluate(network, x) - expected[:, None]).max(axis=1)
    not_zero = np.abs(evaluate(network, zeros)).max(axis=1)
    worst, least_exact = x[errors.argmax()].round(4).tolist(), zeros[not_zero.argmax()].round(4).tolist()
    trial.remark(f"The error is largest at x = {worst}.", about=quantity_of("accuracy"))
    trial.remark(f"It is furthest from 0 at x = {least_exact}.", about=quantity_of("zeros"))
    return {
        "accuracy": errors.max() / tolerance,
        "zeros": not_zero.max(),
        "size": size(network) / (d * (6 * b + 40)),
        "depth": depth(network) / (np.ceil(np.log2(d)) * (b + 6) + 3),
    }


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
