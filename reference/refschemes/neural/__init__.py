"""Schemes with tanh networks: survey Sections 4 and 5. Solving needs PyTorch; importing does not."""

from refschemes.neural.badia_martin import BadiaMartinProblem, badia_martin
from refschemes.neural.berg_nystrom import BergNystromProblem, berg_nystrom
from refschemes.neural.flow_network import FlowProblem, flow_network
from refschemes.neural.huang import HuangProblem, huang
from refschemes.neural.hybrid_fem import HybridProblem, hybrid_fem
from refschemes.neural.mitusch import MituschProblem, mitusch
from refschemes.neural.mixed_least_squares import MixedProblem, mixed_least_squares
from refschemes.neural.multistep_network import TrajectoryProblem, multistep_network
from refschemes.neural.pinn_continuation import ContinuationProblem, pinn_continuation
from refschemes.neural.pinn_control import ControlProblem, pinn_control
from refschemes.neural.pinn_diffusion import PinnDiffusionProblem, pinn_diffusion
from refschemes.neural.pinn_parabolic import ParabolicProblem, pinn_parabolic
from refschemes.neural.pinn_point_sources import PointSourceProblem, pinn_point_sources

__all__ = [
    "BadiaMartinProblem",
    "BergNystromProblem",
    "ContinuationProblem",
    "ControlProblem",
    "FlowProblem",
    "HuangProblem",
    "HybridProblem",
    "MituschProblem",
    "MixedProblem",
    "ParabolicProblem",
    "PinnDiffusionProblem",
    "PointSourceProblem",
    "TrajectoryProblem",
    "badia_martin",
    "berg_nystrom",
    "flow_network",
    "huang",
    "hybrid_fem",
    "mitusch",
    "mixed_least_squares",
    "multistep_network",
    "pinn_continuation",
    "pinn_control",
    "pinn_diffusion",
    "pinn_parabolic",
    "pinn_point_sources",
]
