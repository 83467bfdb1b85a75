"""One instance, a ladder of noise levels and several schemes become claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import meshio
import numpy as np

from ratecheck.claims import BoundClaim, Claim, Mutant, RateClaim, Study, Trial
from ratecheck.claims.claim import Finding, Table
from ratecheck.claims.lab import calling
from ratecheck.errors import InputError, suggestion
from ratecheck.own_instance.inputs import SIMPLICES, as_field, as_mesh
from ratecheck.own_instance.instance import Instance, Rule, default_h
from ratecheck.own_instance.methods import METHODS, Answer, Observation
from ratecheck.own_instance.model import Meshes, mesh_width
from ratecheck.own_instance.survey import survey
from ratecheck.results import ID, Comparison
from ratecheck.schemes import Implementation

ERROR, SHARE = "coefficient error", "ratio of the error to that of the best constant"
BOX_FACTOR = 4  # by which the default box exceeds the coefficient's range
LEAST_SPREAD = 0.05  # of the coefficient's norm, so that a constant one has a yardstick too


def compare_schemes(
    name: str,
    *,
    mesh: Any,
    coefficient: Any,
    source: Any,
    deltas: Sequence[float],
    schemes: Sequence[str | Implementation] = ("tikhonov",),
    h: Rule | None = None,
    gamma: Rule | Literal["discrepancy"] | None = None,
    box: tuple[float, float] | None = None,
    replicates: int = 1,
) -> list[Claim]:
    """The claims of a study of -div(a grad u) = f with u = 0 on the boundary, for `ratecheck run --claims`.

    mesh: a scikit-fem mesh of simplices, or a file that meshio reads. It is refined uniformly.
    coefficient, source: numbers, SymPy expressions in x, y and z, or functions of the coordinates.
    deltas: the data's distances from the true state, in L2.
    schemes: names of references, or your own functions, which get the problems of `tikhonov`.
    h: the longest edge that is allowed at each delta. A mesh that cannot hold data within delta is refined further.
    gamma: the penalty's weight at each delta, or "discrepancy" for the discrepancy principle.
    box: the bounds on the coefficient.
    replicates: the draws of the noise at each delta.
    """
    levels = sorted(set(map(float, deltas)), reverse=True)
    if not (levels and 0 < levels[-1] <= levels[0] < np.inf):
        raise InputError(f"`deltas` must be positive numbers, not {list(deltas)}.")
    if not (gamma is None or gamma == "discrepancy" or callable(gamma)):
        raise InputError(f'`gamma` must be a function of delta or "discrepancy", not {gamma!r}.')
    if not (h is None or callable(h)):
        raise InputError(f"`h` must be a function of delta, not {h!r}.")
    meshes = Meshes(as_mesh(mesh))
    a, f = as_field("coefficient", coefficient, meshes.dim), as_field("source", source, meshes.dim)
    scales = survey(meshes, a, f)
    width = h or partial(default_h, scales)
    if not all(width(delta) > 0 for delta in levels):
        raise InputError("`h` must be positive at every delta.")
    refinements = {delta: meshes.refinements_for(width(delta)) for delta in levels}
    box = box or (scales.least / BOX_FACTOR, scales.most * BOX_FACTOR)
    instance = Instance(meshes, a, f, scales, refinements, gamma, box)
    contenders = map(Contender.of, [schemes] if isinstance(schemes, str) else schemes)
    return [claim for contender in contenders for claim in _claims(name, instance, contender, replicates)]


@dataclass(frozen=True)
class Contender:
    name: str
    scheme: str
    own_solver: Implementation | None = None

    @classmethod
    def of(cls, given: str | Implementation) -> Contender:
        if callable(given):
            name = getattr(given, "__name__", "")
            return cls(name if ID.fullmatch(name) else "own_solver", "tikhonov", given)
        if given not in METHODS:
            hint = suggestion(str(given), METHODS)
            raise InputError(f"A comparison takes {', '.join(METHODS)} or a function, not {given!r}.{hint}")
        return cls(given, given)


def _measure(trial: Trial, delta: float, instance: Instance, contender: Contender, study: str) -> dict[str, float]:
    same_for_all_schemes = np.random.default_rng([trial.seed, *trial.label.removeprefix(study).encode()])
    seen, scales = instance.observation(delta, same_for_all_schemes), instance.scales
    if contender.own_solver:
        trial.solver = calling(contender.own_solver)
    space, answer = seen.space, METHODS[contender.scheme](trial, seen)
    state = space.solve(space.stiffness(answer.at_quadrature_points), space.load(seen.f))
    error = space.norm(answer.at_quadrature_points - seen.a(space.quadrature_points))
    values = {
        "delta": delta,
        "h": mesh_width(space.mesh),
        "gamma": seen.gamma,
        ERROR: error,
        "state error": instance.state_error(delta, state),
    }
    if delta == min(instance.least_refinements):
        trial.show("coefficient", space.nodes, seen.a(space.nodes), answer.at_nodes, space.mesh.t.T)
        trial.files[f"comparisons/{study}.vtu"] = _vtu(seen, answer, state)
        values[SHARE] = error / max(scales.spread, LEAST_SPREAD * scales.mean * scales.volume**0.5)
    return values


def _vtu(seen: Observation, answer: Answer, state: Any) -> bytes:
    mesh, truth = seen.space.mesh, seen.a(seen.space.nodes)
    fields = {"coefficient": answer.at_nodes, "true_coefficient": truth, "error": answer.at_nodes - truth}
    points, cells = np.pad(mesh.p.T, [(0, 0), (0, 3 - mesh.dim())]), {SIMPLICES[mesh.dim()]: mesh.t.T}
    with TemporaryDirectory() as folder:
        file = Path(folder, "fields.vtu")
        meshio.write_points_cells(file, points, cells, point_data=fields | {"state": state, "data": seen.data})
        return file.read_bytes()


@dataclass(frozen=True, kw_only=True)
class RecoveryClaim(BoundClaim):
    comparison: Comparison

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"comparison": self.comparison}

    def judge_table(self, table: Table) -> Finding:
        finding = super().judge_table(table)
        finding.details["solve_seconds"] = table.solve_seconds  # of every level, for the comparison's table
        return finding


def _lower_bound(solve: Implementation, problem: Any) -> Any:
    solution = solve(problem)
    return replace(solution, coefficient=np.full_like(solution.coefficient, problem.lower))


def _claims(name: str, instance: Instance, contender: Contender, replicates: int) -> Iterator[Claim]:
    levels, study_name = list(instance.least_refinements), f"{name}.{contender.name}"
    measure = partial(_measure, instance=instance, contender=contender, study=study_name)
    study = Study(study_name, measure, levels, instance.summary, replicates, scheme=contender.scheme, finest=levels[-1])
    mutants = [] if contender.own_solver else [Mutant("the lower bound, whatever the data", _lower_bound)]
    yield RecoveryClaim(
        id=f"{study_name}.beats_a_constant",
        statement="At the least noise, the reconstruction is closer to the coefficient than any constant is.",
        study=study,
        quantity=SHARE,
        limit=1,
        comparison=Comparison(name, contender.name, instance.summary),
        mutants=mutants,
    )
    if instance.order and len(levels) >= 3:
        yield RateClaim(
            id=f"{study_name}.coefficient_error",
            statement=f"The L2 error of the coefficient falls at least with the order {instance.order:.3g} in delta, "
            "which Theorem 3.4 proves for finite elements.",
            study=study,
            x="delta",
            error=ERROR,
            order=instance.order,
            floor=0,
            mutants=mutants,
        )
