"""Theorem 5.3 and the estimate (5.12) in three dimensions. A ladder costs too much, so each gets one noise level."""

from functools import partial

from ratecheck.claims import BoundClaim, Claim, Trial
from ratecheck.claims.own_loss import OwnLoss
from ratecheck.claims.stationarity_faults import without_loss
from ratecheck.claims.trained_studies import UNTRAINED, trained_study
from ratecheck.claims.training import BOUND
from ratecheck.instances.diffusion_data import RippledCube
from ratecheck.papers.pinn.coefficient_studies import HEAVY_PENALTY, WRONG_PENALTIES, Formulation, measure
from ratecheck.papers.pinn.mixed_least_squares.loss import MIXED
from ratecheck.papers.pinn.pinn_diffusion.loss import PINN

RATIO = "ratio of the weighted error to delta"
LOSS_BOUND = 2


def with_noise(trial: Trial, delta: float, form: Formulation) -> dict[str, float]:
    own = OwnLoss(trial, form.terms)
    values = measure(trial, form, RippledCube(delta, form.smoothness), delta**2 / 10, [20], solve=own.solve)
    return values | {RATIO: values["weighted error"] / delta, BOUND: LOSS_BOUND}


def claim(form: Formulation, delta: float, limit: float) -> Claim:
    """The limit is about twice the observed value."""
    instance = (
        f"{RippledCube.exact} on the unit cube; smooth noise of size delta = {delta} in H^{form.smoothness:g}; "
        f"gamma_a = delta^2/10; 20 neurons; the loss is bounded by {LOSS_BOUND}"
    )
    study = trained_study(f"{form.name}.3d", partial(with_noise, form=form), [delta], instance, scheme=form.scheme)
    return BoundClaim(
        id=f"{form.name}.3d.weighted_error",
        statement=f"On a cube, the weighted squared error is at most {limit} delta.",
        covers=[form.theorem],
        study=study,
        quantity=RATIO,
        limit=limit,
        demanding=True,
        mutants=[UNTRAINED, without_loss(HEAVY_PENALTY), *WRONG_PENALTIES],
    )


CLAIMS = [claim(MIXED, delta=0.2, limit=0.015), claim(PINN, delta=0.05, limit=0.3)]
