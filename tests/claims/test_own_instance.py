"""A study of one's own instance."""

import csv
from pathlib import Path
from textwrap import dedent

import meshio
import numpy as np
import pytest
import skfem
import sympy

from ratecheck.claims import x
from ratecheck.claims.lab import Lab
from ratecheck.errors import InputError
from ratecheck.instances.elements import Space
from ratecheck.own_instance import compare_schemes
from ratecheck.own_instance.inputs import as_field, as_mesh
from ratecheck.own_instance.model import Meshes, Model
from ratecheck.own_instance.survey import survey

SETTINGS = {"mesh": skfem.MeshTri(), "coefficient": 2 + x, "source": 1, "deltas": [1e-3, 3e-4]}


def measured(**settings):
    claim = compare_schemes("mine", **SETTINGS | settings)[0]
    return Lab().trials(claim.study)


@pytest.mark.parametrize(
    ("mesh", "least", "most"),
    [
        (skfem.MeshLine(), 0, 0),
        (skfem.MeshTri.init_circle(3), 0, 0.2),
        (skfem.MeshTri.init_lshaped(), 1.7, 2),  # r^2 log^2 r, at a right angle
        (skfem.MeshTri.init_refdom(), 2, 2.2),
    ],
    ids=["interval", "disc", "L", "triangle"],
)
def test_beta_is_that_of_the_corners(mesh, least, most):
    one = as_field("one", 1, mesh.dim())
    assert least <= survey(Meshes(mesh), one, one).beta <= most


def test_the_data_lie_at_delta_from_the_analytic_state():
    one, meshes = as_field("one", 1, 1), Meshes(skfem.MeshLine())
    space = Space(meshes[3])
    data = Model(meshes, one, one, finest=4).data(space, 3, 0.01, np.random.default_rng(0))
    assert space.norm(space.error(lambda s: s[0] * (1 - s[0]) / 2, data)) == pytest.approx(0.01, rel=1e-9)


def test_a_mesh_that_cannot_hold_the_data_is_refined():
    assert measured(h=lambda delta: 1, deltas=[1e-4])[0].values["h"] < 0.2


def test_the_discrepancy_principle_sets_the_misfit():
    for trial in measured(gamma="discrepancy"):
        assert trial.solution.misfit / trial.values["delta"] == pytest.approx(1.05, abs=0.005)


def test_every_scheme_gets_the_same_data():
    def mine(problem):
        return {"coefficient": 2 + problem.points[:, 0]}

    claims = compare_schemes("mine", **SETTINGS, schemes=["tikhonov", mine])
    ours, theirs = (Lab().trials(claim.study)[0] for claim in claims)
    np.testing.assert_array_equal(ours.problem.data, theirs.problem.data)
    assert theirs.values["coefficient error"] < 1e-12 < ours.values["coefficient error"]


@pytest.mark.parametrize("scheme", ["tikhonov", "hybrid_fem", "mixed_least_squares", "pinn_diffusion"])
def test_the_default_weights_work_in_any_units(scheme):
    length, a, f = 1e-3, 2e11, 1e6
    mesh, norm = skfem.MeshLine().scaled(length), f * length**2.5 / (11 * a)

    def coefficient(s):
        return a * (1 + np.sin(5 * s / length) / 3)

    (trial,) = measured(mesh=mesh, coefficient=coefficient, source=f, deltas=[1e-4 * norm], schemes=[scheme])
    assert trial.values["ratio of the error to that of the best constant"] < 0.3


def test_a_file_gives_the_mesh_without_its_lines_and_stray_points(tmp_path):
    points = [[9, 9, 1], [0, 0, 1], [1, 0, 1], [0, 1, 1]]
    meshio.write_points_cells(
        tmp_path / "mesh.vtu", np.array(points, float), {"line": [[1, 2]], "triangle": [[1, 2, 3]]}
    )
    assert as_mesh(tmp_path / "mesh.vtu").p.T.tolist() == [[0, 0], [1, 0], [0, 1]]


def test_any_symbol_named_x_is_the_coordinate():
    assert as_field("a", sympy.Symbol("x") ** 2, 1)(np.array([[3.0]])).tolist() == [9]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mesh": "no such file.msh"}, "meshio cannot read"),
        ({"mesh": skfem.MeshQuad()}, "intervals, triangles or tetrahedra"),
        ({"coefficient": x - 0.5}, "must be positive"),
        ({"coefficient": "1 + x"}, "a SymPy expression or a function"),
        ({"source": sympy.Symbol("k")}, "x, y only, but has k"),
        ({"source": 0}, "0 everywhere"),
        ({"deltas": [0.1, 0]}, "must be positive numbers"),
        ({"gamma": 1e-6}, "function of delta"),
        ({"h": lambda delta: 1e-6}, "beyond the limit"),
        ({"schemes": ["tikhonv"]}, "Did you mean 'tikhonov'"),
    ],
)
def test_bad_input_names_the_cause(change, message):
    with pytest.raises(InputError, match=message):
        compare_schemes("mine", **SETTINGS | change)


def test_run_writes_the_table_the_plot_and_the_fields(cli):
    Path("study.py").write_text(
        dedent("""
            import numpy as np
            from skfem import MeshTri
            from ratecheck.own_instance import compare_schemes

            def constant(problem):
                return {"coefficient": np.full(len(problem.points), 3.0)}

            CLAIMS = compare_schemes(
                "mine", mesh=MeshTri.init_lshaped(), coefficient=lambda x, y: 2 + x * y, source=10,
                deltas=[0.01, 0.0025, 0.0006], schemes=["tikhonov", constant],
            )
        """)
    )
    done = cli("run", "--claims", "study.py", "--jobs", 1)
    assert done.exit_code == 1
    assert "FAIL mine.constant.beats_a_constant" in done.output
    assert "FAIL mine.tikhonov" not in done.output
    folder = Path("reports/latest/comparisons")
    rows = list(csv.DictReader((folder / "mine.csv").read_text().splitlines()))
    assert [row["scheme"] for row in rows] == ["tikhonov"] * 3 + ["constant"] * 3
    assert all(float(rows[2][key]) > 0 for key in ("delta", "h", "gamma", "coefficient order", "seconds"))
    assert all("beta = 1.8" in (folder / f"mine.{ending}").read_text() for ending in ("md", "tex"))
    assert "constant" in (folder / "mine.svg").read_text()
    assert set(meshio.read(folder / "mine.constant.vtu").point_data["coefficient"]) == {3}
    assert cli("report", "reports/latest").exit_code == 0
