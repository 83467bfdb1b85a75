"""What a study measures and shows reaches the reports."""

import csv
from pathlib import Path

import numpy as np
import pytest
from skfem import MeshQuad, MeshTri

from ratecheck.claims.lab import Lab

CLAIMS = """
from ratecheck.claims import *

def measure(trial, n):
    return {"delta": 1 / n, "gamma": 7 / n**2, "error": 3 / n, "sometimes": 0.375 if n == 8 else float("nan")}

CLAIMS = [
    RateClaim(id="rate", statement="", study=Study("mine", measure, [4, 8, 16, 32]), x="delta", order=1),
    BoundClaim(id="bound", statement="", study=Study("other", lambda _, n: {"a": 0, "b": 6.125}, [1]),
               quantity="a", limit=1),
]
"""


def test_every_quantity_reaches_every_table(cli, claims_in):
    Path("mine.py").write_text(CLAIMS)
    assert cli("run", "--claims", "mine.py", "--out", ".", "--jobs", 1).exit_code == 0
    quantities = claims_in(".")["rate"]["measurements"]["quantities"]
    assert (quantities["gamma"][0], quantities["sometimes"]) == (7 / 16, [None, 0.375, None, None])
    rows = list(csv.DictReader(Path("levels.csv").read_text().splitlines()))
    assert [float(row["gamma"]) for row in rows] == quantities["gamma"]
    for name in ("measurements.csv", "report.md", "report.html", "tables.tex"):
        assert [word for word in ("gamma", "0.4375", "0.375", "6.125") if word not in Path(name).read_text()] == []


def picture(points, values, **more):
    trial = Lab().trial(None, "")
    trial.show("a", points, values, values + 1, **more)
    return trial.shown.picture()


def test_points_come_in_either_layout():
    points = MeshTri().refined(2).p
    assert picture(points, points[0]) == picture(points.T, points[0])
    assert picture(points[0], points[0]) == picture(points[:1], points[0]) == picture(points[:1].T, points[0])
    assert len(picture(points.T, points[0]).points) == 2
    with pytest.raises(ValueError, match="d x 24 or 24 x d points"):
        picture(points, points[0, 1:])


L_OF_SQUARES = MeshQuad.init_tensor([-1, 0, 1], [-1, 0, 1]).remove_elements(np.array([3]))


@pytest.mark.parametrize("refinements", [1, 3, 6])
@pytest.mark.parametrize("mesh", [MeshTri.init_lshaped(), L_OF_SQUARES], ids=["triangles", "squares"])
def test_an_l_shape_keeps_its_area(mesh, refinements):
    mesh = mesh.refined(refinements)
    drawn = picture(mesh.p, mesh.p[0], cells=mesh.t)
    a, b, c = np.array(drawn.points).T[np.array(drawn.triangles).T]
    assert np.abs(np.linalg.det(np.stack([b - a, c - a], axis=1))).sum() / 2 == pytest.approx(3)
    assert len(drawn.truth) <= 500
