"""Linear elements on a few cells of unequal lengths, in dense matrices: the certificates solve with them often."""

from typing import Any

import numpy as np
from scipy.linalg import cholesky

from ratecheck.instances.domains import Rule
from refschemes.fields import Array

GRADING = 0.6  # the longest cell is (1 + this) / (1 - this) times the shortest


class Rod:
    """The unit interval. A state holds its values at all nodes, and is 0 at the ends."""

    def __init__(self, cells: int) -> None:
        even = np.linspace(0, 1, cells + 1)
        self.nodes = even + GRADING * np.sin(np.pi * even) / np.pi
        self.lengths, self.centres = np.diff(self.nodes), (self.nodes[:-1] + self.nodes[1:]) / 2
        self.difference = np.diff(np.eye(cells + 1), axis=0)
        self.mean = np.abs(self.difference) / 2  # over each cell
        self.mass = self.mean.T * self.lengths @ self.mean + self.stiffness(self.lengths**2 / 12)
        self.norm = cholesky(self.mass)  # the length of norm @ u is the L2 norm of u
        self.lumped_norm = np.diag(self.mass.sum(axis=1) ** 0.5)

    def fields(self) -> dict[str, Any]:
        """By their names in a problem."""
        cells = len(self.lengths)
        return {"points": self.nodes[:, None], "cells": np.c_[:cells, 1 : cells + 1], "boundary": [0, cells]}

    def stiffness(self, a: Array) -> Array:
        """For a coefficient with these means over the cells."""
        return self.difference.T * (a / self.lengths) @ self.difference

    def solve(self, matrix: Array, load: Array) -> Array:
        return np.pad(np.linalg.solve(matrix[1:-1, 1:-1], load[1:-1]), 1)

    def unreachable(self, left: float, right: float) -> Array:
        """The function with these values at the ends that is orthogonal to every state."""
        ends = np.r_[left, np.zeros(len(self.nodes) - 2), right]
        return ends - self.solve(self.mass, self.mass @ ends)

    def vertex_rule(self, subdivisions: int) -> Rule:
        """Q_h, cell by cell."""
        parts = 2**subdivisions
        points = self.nodes[:-1, None] + np.outer(self.lengths, np.linspace(0, 1, parts + 1))
        weights = np.outer(self.lengths, np.r_[0.5, np.ones(parts - 1), 0.5] / parts)
        return Rule(points.reshape(-1, 1), weights.ravel(), np.zeros((points.size, 0)))

    def cell_means(self, rule: Rule, values: Array) -> Array:
        return (rule.weights * values).reshape(len(self.lengths), -1).sum(axis=1) / self.lengths
