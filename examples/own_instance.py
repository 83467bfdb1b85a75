"""Three schemes on an L-shape, with the same data: ratecheck run --claims examples/own_instance.py"""

from skfem import MeshTri
from sympy import cos, sin

from ratecheck.claims import x, y
from ratecheck.own_instance import compare_schemes

CLAIMS = compare_schemes(
    "l_shape",
    mesh=MeshTri.init_lshaped(),
    coefficient=2 + sin(2 * x) * cos(2 * y) / 2,
    source=10,
    deltas=[0.04, 0.01, 0.0025, 0.000625],
    h=lambda delta: 2 * delta**0.5,
    gamma=lambda delta: 0.002 * delta**2,
    schemes=["tikhonov", "hybrid_fem", "pinn_diffusion"],
)
