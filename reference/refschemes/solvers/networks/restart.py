"""How training begins: at once, or with more care after a stall or where the terms differ greatly in size."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from refschemes.solvers.networks.balance import EVEN_GAP, Balance
from refschemes.solvers.networks.descent import descend
from refschemes.solvers.networks.loss import Coupled, Loss, Square
from refschemes.solvers.networks.network import Network
from refschemes.solvers.networks.start import Workbench

CATCH_UP_STEPS, STEPS_PER_GUESS, STATE_STEPS, EVEN_STEPS = 8, 20, 20, 100
LEVELS = 10 ** np.arange(-12, 12.1, 0.5)  # that are tried for a coefficient, relative to its start


def try_guesses(loss: Loss, bench: Workbench, target: float) -> None:
    """Leaves the free constants, if there are any, at their best guess."""
    for constants, guesses in bench.guesses.items():
        networks = replace(loss, networks=list(bench.recipes))
        if len(guesses) == 1:  # the networks catch up first, or their error would throw the constants off
            constants.move_to(guesses[0])
            descend(networks, target, CATCH_UP_STEPS)
            continue
        start, reached = networks.theta, []
        for guess in guesses:
            networks.move_to(start)
            constants.move_to(guess)
            reached.append((descend(loss, steps=STEPS_PER_GUESS).losses[-1], loss.theta))
        loss.move_to(min(reached, key=lambda pair: pair[0])[1])


def start_with_care(loss: Loss, bench: Workbench) -> None:
    """New networks, trained until they are roughly right whatever the weights and the start."""
    for network in bench.recipes:
        bench.draw(network)
    for network, allowed in bench.coefficients.items():
        bench.set_level(network, allowed.start)
    if bench.coefficients:
        fit_states(loss, bench)
    for network in bench.coefficients:
        find_level(loss, bench, network)
    balance = Balance(loss)
    even = balance.narrowed(EVEN_GAP)
    try_guesses(even, bench, target=0)
    descend(held_in_range(even, bench, weight=balance.responses.max()), steps=EVEN_STEPS)


def fit_states(loss: Loss, bench: Workbench) -> None:
    """Trains the other networks on the pieces in which no coefficient appears."""
    if states := [network for network in loss.networks if network not in bench.coefficients]:
        balance = Balance(loss)
        is_free = np.array([touched.isdisjoint(bench.coefficients) for touched in balance.touched])
        if is_free.any():
            factors = (balance.factors(EVEN_GAP) * is_free).tolist()
            descend(replace(loss, networks=states, factors=factors), steps=STATE_STEPS)


def find_level(loss: Loss, bench: Workbench, network: Network) -> None:
    """Draws a coefficient again, close to the constant that has the lowest loss."""
    allowed = bench.coefficients[network]
    its_own = replace(loss, factors=[network in touched for touched in Balance(loss).touched])
    network.layers[-1].zero_()

    def loss_at(level: float) -> float:
        bench.set_level(network, level)
        return its_own.value()

    levels = np.unique(np.clip(allowed.start * LEVELS, allowed.lower, allowed.upper))
    best = min([allowed.start, *levels], key=loss_at)
    bench.draw(network)
    bench.set_level(network, best)


def held_in_range(loss: Loss, bench: Workbench, weight: float) -> Loss:
    """Beyond a cut-off a coefficient has no gradient. This pulls it back to the bound, where it has one."""

    def terms() -> Iterator[Square | Coupled]:
        yield from loss.terms()
        for network in bench.coefficients:
            excess = bench.excess(network)
            yield Square(weight / len(excess), excess / network.size)

    return replace(loss, terms=terms)
