"""The proof of Lemma 3.2 interpolates a coefficient in W^(1,inf). That is stable; for all of H1 it would not be."""

import numpy as np
from scipy.integrate import quad
from sympy import exp

from ratecheck.claims import BoundClaim, RateClaim, Study, Trial, restated
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import Function, x
from ratecheck.instances.meshes import uniform_mesh

PROFILE = Function(exp(-(x**2)), (x,))


def measure(trial: Trial, width: float) -> dict[str, float]:
    """v(x) = PROFILE(|x - centre| / width), with the centre on a node of a fixed mesh of the cube."""
    space = Space(uniform_mesh(3, 2))
    interpolant = PROFILE(np.linalg.norm(space.mesh.p - 0.5, axis=0, keepdims=True) / width)
    steepness = np.linalg.norm(space.basis.interpolate(interpolant).grad, axis=0)
    energy, _ = quad(lambda r: 4 * np.pi * r**2 * PROFILE.gradient(np.array([r]))[0] ** 2, 0, np.inf)
    steepest = np.abs(PROFILE.gradient(np.linspace(0, 3, 301)[None])).max() / width
    return {
        "width": width,
        "H1 seminorm of v over its interpolant's": np.sqrt(energy * width) / space.norm(steepness),
        "largest gradient of v over its interpolant's": steepest / steepness.max(),
        "largest gradient of the interpolant over v's": steepness.max() / steepest,
    }


COVERS = ["survey/Lemma 3.2"]
STUDY = Study(
    "fem.interpolation.stability",
    measure,
    levels=[0.3, *(2.0**-k for k in range(3, 10))],
    instance="a Gaussian bump of shrinking width on the middle node of a fixed mesh of the cube",
)
CLAIMS = [
    RateClaim(
        id="fem.interpolation.unstable_in_H1",
        statement="In 3D the H1 seminorm of a bump falls as width^(1/2), while that of its interpolant stays.",
        covers=COVERS,
        study=STUDY,
        x="width",
        error="H1 seminorm of v over its interpolant's",
        order=1 / 2,
        sharp=True,
        mutants=[restated("the same search in W^(1,inf)", error="largest gradient of v over its interpolant's")],
    ),
    BoundClaim(
        id="fem.interpolation.stable_in_W1inf",
        statement="On cells with d orthogonal edges, interpolation steepens v by at most sqrt(d).",
        covers=COVERS,
        study=STUDY,
        quantity="largest gradient of the interpolant over v's",
        limit=3**0.5,
        mutants=[restated("half the constant", limit=3**0.5 / 2)],
    ),
]
