"""Arrays as users pass them are read rightly, or refused."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from ratecheck.instances.meshes import uniform_mesh
from refschemes import InvalidProblemError
from refschemes.collocation import SparseGrid, SurrogateProblem, collocation_surrogate, least_sigma
from refschemes.fem import TikhonovProblem
from refschemes.solvers import factors

MESH = uniform_mesh(2, 3)
PROBLEM = TikhonovProblem(MESH.p.T, MESH.t.T, MESH.boundary_nodes(), np.ones(16), np.ones(16), 1e-3, 0.5, 5, 2)
MASK = np.isin(np.arange(16), MESH.boundary_nodes())


@pytest.mark.parametrize("mask", [MASK, MASK.tolist(), MASK[:, None], MASK.astype(float)], ids=range(4))
def test_a_mask_names_the_nodes_where_it_is_true(mask):
    assert replace(PROBLEM, boundary=mask).boundary.tolist() == MESH.boundary_nodes().tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"boundary": MASK[:9]}, "mask of 9 entries, but there are 16 nodes"),
        ({"cells": MESH.t.T > 3}, "not true and false"),
        ({"data": np.ma.masked_array(np.ones(16), MASK)}, "`data` has masked entries"),
        ({"points": list(np.ma.masked_equal(MESH.p.T, 1))}, "`points` has masked entries"),
        ({"gamma": np.ma.masked}, "`gamma` has masked entries"),
        ({"data": np.full(16, 1j)}, "real numbers"),
    ],
)
def test_what_would_be_lost_is_refused(change, message):
    with pytest.raises(InvalidProblemError, match=message):
        replace(PROBLEM, **change)


def test_a_masked_array_that_masks_nothing_is_an_array():
    assert type(replace(PROBLEM, data=np.ma.masked_invalid(np.ones(16))).data) is np.ndarray


def test_a_problem_keeps_its_own_copy():
    data = np.ones(16)
    problem = replace(PROBLEM, data=data)
    data[0] = 2
    assert problem.data[0] == 1


def test_one_point_needs_no_outer_list():
    grid = SparseGrid(least_sigma([2, 2], 6))
    problem = SurrogateProblem(grid.indices.to_array(), grid.points, grid.points.sum(axis=1), queries=[0.5, 0.25])
    np.testing.assert_allclose(collocation_surrogate(problem).predictions, [[0.75]])


def test_one_cell_needs_no_outer_list():
    problem = TikhonovProblem([[0, 0], [1, 0], [0, 1]], [0, 1, 2], [0], np.ones(3), np.ones(3), 1, 1, 3, 2)
    assert problem.cells.shape == (1, 3)


def test_a_failed_allocation_is_not_blamed_on_the_data(monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("SUPERLU_MALLOC fails for buf in intCalloc()")

    monkeypatch.setattr(factors, "splu", fail)
    with pytest.raises(MemoryError, match="not enough memory"):
        factors.factorise(factors.Matrix(np.eye(2)))


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_out_of_memory_is_a_memory_error():
    script = """
import resource, psutil, skfem, numpy as np
from refschemes.fem import TikhonovProblem, tikhonov
mesh = skfem.MeshTri().refined(8)
x, y = mesh.p
problem = TikhonovProblem(mesh.p.T, mesh.t.T, mesh.boundary_nodes(), 1 + x, x * y * (1 - x) * (1 - y), 1e-6, 0.1, 9, 1)
np.ones((300, 300)) @ np.ones((300, 300))  # BLAS takes its buffers now
limit = psutil.Process().memory_info().vms + 150 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
tikhonov(problem)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert "MemoryError" in done.stderr.splitlines()[-1]
