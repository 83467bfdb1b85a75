"""Trains tanh networks on a sum of squares. This is all that a scheme's page needs."""

from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.loss import Coupled, Loss, Penalty, Square
from refschemes.solvers.networks.network import Jet, Network, cut_off
from refschemes.solvers.networks.start import Workbench, lowest_eigenvalue
from refschemes.solvers.networks.training import train

__all__ = [
    "Coupled",
    "Jet",
    "Loss",
    "Network",
    "Penalty",
    "Square",
    "Tensor",
    "Workbench",
    "cut_off",
    "lowest_eigenvalue",
    "train",
]
