import numpy as np
import pytest
import skfem
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.linalg import spsolve
from skfem.models import laplace, mass

from ratecheck.instances.meshes import irregular_mesh
from refschemes.fem.tikhonov import diffusion
from refschemes.solvers.elements import State, state
from refschemes.solvers.elements.dissection import ROOT, dissection_parts
from refschemes.solvers.multifrontal import Elimination, fronts

SIZES = st.sampled_from([(1, 2), (1, 700), (2, 1), (2, 9), (2, 30), (3, 7)])


def space_on(size, rng, grading=1):
    mesh = irregular_mesh(*size, rng)
    return skfem.Basis(type(mesh)(mesh.p**grading, mesh.t), mesh.elem())


@given(SIZES, st.sampled_from([1, 3]), st.integers(0, 2**32))
def test_neighbours_lie_in_one_line_of_the_tree(size, grading, seed):
    space = space_on(size, np.random.default_rng(seed), grading)
    part = dissection_parts(space)
    for ends in zip(*mass.assemble(space).nonzero(), strict=True):
        higher, lower = sorted(int(part[end]) for end in ends)
        assert lower >> (lower.bit_length() - higher.bit_length()) == higher


def test_the_first_cut_of_an_irregular_cube_is_one_layer_of_nodes():
    part = dissection_parts(space_on((3, 10), np.random.default_rng(0)))
    assert np.count_nonzero(part == ROOT) <= 11**2


@given(SIZES, st.sampled_from([100, 10**9]), st.sampled_from([(), (3,)]), st.integers(0, 2**32))
def test_a_saddle_point_is_solved(size, batch_entries, columns, seed):
    rng = np.random.default_rng(seed)
    space = space_on(size, rng)
    M, K = mass.assemble(space), laplace.assemble(space)
    matrix = sparse.block_array([[M, K + M], [K + M, None]], format="csr")
    expected = rng.normal(size=(2 * space.N, *columns))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fronts, "BATCH_ENTRIES", batch_entries)
        solve = Elimination(np.tile(dissection_parts(space), 2)).solver(matrix)
    np.testing.assert_allclose(solve(matrix @ expected), expected, atol=1e-7)


def test_the_pattern_may_change_between_matrices():
    space = space_on((2, 12), np.random.default_rng(0))
    M, load, elimination = mass.assemble(space), np.ones(space.N), Elimination(dissection_parts(space))
    for matrix in (sparse.eye_array(space.N, format="csr"), M, 2 * M):
        np.testing.assert_allclose(elimination.solver(matrix)(load), spsolve(matrix, load))


def test_a_mesh_in_two_pieces_has_an_empty_cut():
    square = skfem.MeshTri().refined(3)
    mesh = skfem.MeshTri(np.c_[square.p, square.p + np.array([[3], [0]])], np.c_[square.t, square.t + square.nvertices])
    space = skfem.Basis(mesh, mesh.elem())
    M, part = mass.assemble(space), dissection_parts(space)
    assert ROOT not in part
    np.testing.assert_allclose(Elimination(part).solver(M)(M @ mesh.p[0]), mesh.p[0], atol=1e-12)


def test_a_singular_matrix_is_refused():
    with pytest.raises(np.linalg.LinAlgError):
        Elimination(np.full(2, ROOT)).solver(sparse.csr_array(np.ones((2, 2))))


@pytest.mark.parametrize("large", [0, 10**9])
def test_a_state_is_the_same_by_either_factorisation(monkeypatch, large):
    monkeypatch.setattr(state, "LARGE", large)
    space = space_on((2, 12), np.random.default_rng(0))
    u, a = State(diffusion, space, np.ones(space.N), space.mesh.boundary_nodes()), np.ones(space.N)
    for _ in range(2):
        np.testing.assert_allclose(u.solver(a)(u.load, refined=False), spsolve(u.stiffness(a), u.load))
        a += space.doflocs[0]
