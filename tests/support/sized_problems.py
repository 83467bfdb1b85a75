"""For each scheme, the first problem that its claims pose, and one that is larger than any they pose."""

from dataclasses import replace

import pytest

from ratecheck.catalogue import claims_of
from ratecheck.claims.lab import Lab
from ratecheck.errors import UndecidedError
from ratecheck.instances.domains import Sampler
from ratecheck.schemes import SCHEMES

# A study, and a level with about ten times the unknowns of its finest. Other schemes get ten times the points.
LARGE = {
    "tikhonov_continuous": ("2d.white_noise", 100),
    "wang_zou": ("2d.flux.white_noise", 200),
    "kohn_lowe": ("white_noise", 400),
    "falk": ("r1.exact_data", 100),
    "richter": ("cross_flow", 1600),
    "multistep": ("bdf2", 10_000),
    "hybrid_fem": ("2d", 190),
    "berg_nystrom": ("", 2560),
    "badia_martin": ("", 2560),
    "mitusch": ("", 100),
    "huang": ("", 76),
    "multistep_network": ("ab2", 1280),
    "collocation_surrogate": ("slow_decay.parseval", 6000),
    "collocation_network": ("slow_decay", 4_000_000),
    "monomial_network": ("", 4_000_000),
}
SAMPLED = [name for name in SCHEMES if name.startswith(("pinn", "mixed", "flow"))]


def posed(scheme, size, monkeypatch):
    def refuse(problem, _):
        raise UndecidedError

    lab, (name, level) = Lab(refuse), LARGE.get(scheme, ("", None)) if size == "large" else ("", None)
    claim = next(claim for claim in claims_of(scheme) if name in claim.group)
    if level:
        claim = replace(claim, study=replace(claim.study, levels=[level]))
    elif size == "large":
        cube = Sampler._cube

        def finer(sampler, counts, periodic=False):
            return cube(sampler, [round(count * 10 ** (1 / len(counts))) for count in counts], periodic)

        monkeypatch.setattr(Sampler, "_cube", finer)
    with pytest.raises(UndecidedError):
        claim.judge(lab)
    return lab.latest.problem
