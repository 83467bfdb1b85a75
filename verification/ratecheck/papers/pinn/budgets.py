"""What the studies that vary the number of random points, or the width, have in common.

Their error of statistics or of approximation is what is measured, so their loss on fresh points has one loose bound
on all levels, which only shows that the networks were trained.
"""

from functools import partial

from ratecheck.claims import altered_problem
from ratecheck.claims.trained_studies import trained_rate

NARROW = altered_problem("2 neurons, whatever the width", lambda _: {"hidden": [2]})
budget_rate = partial(trained_rate, demanding=True)
