"""Problems for `tikhonov` whose data lie at a distance of exactly delta from the analytic state."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh
from sympy import cos, exp, pi, sin

from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import DiffusionSolution, x, y, z
from ratecheck.instances.meshes import oriented_cells
from ratecheck.instances.tikhonov_objective import Evaluation
from refschemes.fem import TikhonovProblem
from refschemes.fields import Array

SOLUTIONS = {
    1: DiffusionSolution(2 + sin(6 * x + 1) / 2, sin(pi * x) * exp(x / 3), dim=1),
    2: DiffusionSolution(2 + sin(6 * x + 1) * cos(3 * y) / 2, sin(pi * x) * sin(pi * y) * exp(x * y / 3), dim=2),
    3: DiffusionSolution(2 + sin(4 * x + 2 * y - z) / 2, sin(pi * x) * sin(pi * y) * sin(pi * z) * exp(x / 3), 3),
}

Noise = Callable[[Space, TikhonovProblem], Array]  # its direction in V_h, for the noise-free problem


def noisy_problem(
    space: Space, delta: float, gamma: float, noise: Noise, box: tuple[float, float] = (0.5, 5)
) -> TikhonovProblem:
    """The source is the L2 projection of f, so that its load is that of f itself."""
    mesh, exact = space.mesh, SOLUTIONS[space.mesh.dim()]
    source, projection = space.project(exact.f), space.project(exact.u)
    clean = TikhonovProblem(mesh.p.T, oriented_cells(mesh), space.boundary, source, projection, gamma, *box, 2)
    # The projection's error is orthogonal to V_h, so it and the noise add up in squares.
    remainder = delta**2 - space.norm(space.error(exact.u, projection)) ** 2
    if remainder < 0:
        raise ValueError(f"this mesh cannot resolve the state to within delta = {delta:g}")
    direction = noise(space, clean)
    return replace(clean, data=projection + np.sqrt(remainder) * direction / space.nodal_norm(direction))


def white_noise(rng: np.random.Generator) -> Noise:
    return lambda space, _: rng.standard_normal(space.basis.N)


def worst_noise(space: Space, problem: TikhonovProblem) -> Array:
    """The top singular vector of the linearised map from noise to coefficient."""
    respond = Evaluation(space, problem, SOLUTIONS[space.mesh.dim()].a(space.mesh.p)).linearisation()
    zero, M = np.zeros(space.basis.N), space.mass

    def there_and_back(noise: Array) -> Array:
        return M @ respond(zero, M @ respond(noise, zero)[1])[0]

    normal = LinearOperator(M.shape, there_and_back, dtype=float)
    noise = eigsh(normal, k=1, M=M.tocsc(), v0=np.arange(1.0, len(zero) + 1))[1][:, 0]
    change = respond(noise, zero)[1]
    return noise * np.sign(change[np.abs(change).argmax()])  # the sign that raises the coefficient
