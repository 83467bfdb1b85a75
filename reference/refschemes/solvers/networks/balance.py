"""Factors that bring the pieces of a loss within reach of each other.

In other units, one term can outweigh another by 1e20. Rounding then hides the smaller one, although it decides
whatever the larger one leaves open. A term that outweighs the next by WIDEST_GAP already acts as a constraint, so
narrowing wider gaps to that leaves the minimiser where it is.
"""

from dataclasses import replace

import numpy as np

from refschemes.fields import Array
from refschemes.solvers.networks.jacobian import Derivative, Recording
from refschemes.solvers.networks.loss import Loss, Penalty

EVEN_GAP, WIDEST_GAP = 2.0, 1e6
CONSISTENT = 1e-10  # a piece this small beside its response counts as vanishing
WIDEST_SPREAD = 1e4  # between the largest and the smallest piece, up to which training needs no care


class Balance:
    """How strongly each piece responds to the parameters, where they are now."""

    def __init__(self, loss: Loss) -> None:
        recording = Recording(loss)
        pieces = recording.pieces
        derivatives = [Derivative(piece, recording) for piece in pieces]
        self.loss = loss
        self.touched = [{loss.networks[k] for k in each.networks} for each in derivatives]
        is_penalty = np.array([isinstance(piece.term, Penalty) for piece in pieces])
        self.responses = np.array(
            [sum(float(each.in_network(k).norm()) ** 2 for k in each.networks) for each in derivatives]
        )
        self.units = np.ones(len(pieces))
        if loss.separable:  # then each output's own unit may serve as its weight
            size = loss.networks[0].size
            self.units = np.array([float(size.max() / size[piece.component]) for piece in pieces])
        self.responses *= self.units**2
        # Penalties may be smaller still, on purpose. They keep their ratio to this piece.
        self.weakest = float(self.responses[~is_penalty & (self.responses > 0)].min(initial=self.responses.max()))

    def is_lopsided(self) -> bool:
        return bool(self.responses.max() > WIDEST_SPREAD * self.weakest)

    def factors(self, gap: float) -> Array:
        """After them, no piece outweighs the next smaller one by more than `gap`. The largest keeps its weight."""
        if not self.weakest:
            return self.units
        order = np.argsort(-self.responses)
        ranked = np.maximum(self.responses[order], self.weakest)
        excess = np.maximum(ranked[:-1] / ranked[1:] / gap, 1)
        return self.units * np.sqrt(np.r_[1, np.cumprod(excess)])[np.argsort(order)]

    def narrowed(self, gap: float) -> Loss:
        return replace(self.loss, factors=self.factors(gap).tolist())

    def to_minimise(self) -> Loss:
        """Where all pieces vanish together, the weights do not move the minimiser, and even ones find it best."""
        if self.is_lopsided() and (even := self.narrowed(EVEN_GAP)).value() < CONSISTENT * self.responses.max():
            return even
        return self.narrowed(WIDEST_GAP)
