"""Schemes with tanh networks: survey Sections 4 and 5. Solving needs PyTorch; importing does not."""

from refschemes.neural.continuation import ContinuationProblem, pinn_continuation
from refschemes.neural.control import ControlProblem, pinn_control
from refschemes.neural.diffusion import PinnDiffusionProblem, pinn_diffusion
from refschemes.neural.dynamics import FlowProblem, TrajectoryProblem, flow_network, multistep_network
from refschemes.neural.elasticity import HuangProblem, huang
from refschemes.neural.heat import MituschProblem, mitusch
from refschemes.neural.hybrid import BergNystromProblem, HybridProblem, berg_nystrom, hybrid_fem
from refschemes.neural.interpolated import BadiaMartinProblem, badia_martin
from refschemes.neural.mixed import MixedProblem, mixed_least_squares
from refschemes.neural.parabolic import ParabolicProblem, pinn_parabolic
from refschemes.neural.point_sources import PointSourceProblem, pinn_point_sources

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
