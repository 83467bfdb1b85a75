"""Hypotheses that several theorems share."""

from ratecheck.claims import Premise

NON_VANISHING_GRADIENT = Premise("(2.6) holds: du/dx > 1/2", lambda table: table["least du/dx"].min() > 1 / 2)
