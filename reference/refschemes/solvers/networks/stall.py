"""Whether networks whose loss has stopped falling may have stalled, away from a minimum."""

from copy import copy
from dataclasses import replace

from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.jacobian import Recording
from refschemes.solvers.networks.linearisation import Linearisation
from refschemes.solvers.networks.loss import Loss
from refschemes.solvers.networks.network import Network, parallel
from refschemes.solvers.networks.start import Workbench

GAIN, CHANGE = 0.2, 0.01  # a stall: the loss could lose this fraction, by moving a network by this one
FRESH_NEURONS = 6  # per hidden layer
DAMPING = 1e-12  # relative to each parameter's own effect


def may_have_stalled(loss: Loss, bench: Workbench) -> bool:
    """Whether a coefficient has left its range, or a few more neurons could do better. This spoils the networks."""
    if any(bench.excess(network).any() for network in bench.coefficients):
        return True
    for network in bench.recipes:
        widen(network, bench)
    return could_do_better(loss, bench)


def could_do_better(loss: Loss, bench: Workbench) -> bool:
    """Whether an undamped step in the last layers would lower the loss and move the answer. This spoils the networks.

    A minimiser gains nothing from it. Networks do that have run off, or crept along a narrow valley.
    """
    before = {network: copy(network) for network in bench.recipes}
    in_last_layer = [
        torch.full((layer.numel(),), layer is network.layers[-1], device=bench.device)
        for network in loss.networks
        for layer in network.layers
    ]
    here = Recording(loss)
    theta, r, J = loss.theta, here.residuals, Linearisation(here, torch.cat(in_last_layer))
    damping = torch.zeros_like(theta)
    damping[J.moving] = DAMPING * J.gram.diagonal().clamp(min=DAMPING**2 * J.scale)
    if not (solve := J.solver(damping)):
        return True
    step = solve(r)
    loss.move_to(theta + step)
    gains = (r + J.times(step)).square().sum() < (1 - GAIN) * r.square().sum()
    return bool(gains) and any(change(old, new, bench) > CHANGE for new, old in before.items())


def widen(network: Network, bench: Workbench) -> None:
    """Adds neurons that do not count yet."""
    recipe = bench.recipes[network]
    d, *hidden, outputs = recipe.widths
    fresh = replace(recipe, widths=[d, *[FRESH_NEURONS] * len(hidden), outputs]).layers(bench.rng)
    *layers, last = parallel(network, Network([bench.tensor(layer) for layer in fresh])).layers
    network.layers = [*layers, last[:outputs]]


def change(old: Network, new: Network, bench: Workbench) -> float:
    """Relative, in the output where it is largest."""
    points = bench.recipes[new].points
    before, after = old(points).value, new(points).value
    negligible = CHANGE * new.size
    return float(((after - before).abs().mean(dim=0) / (before.abs().mean(dim=0) + negligible)).max())
