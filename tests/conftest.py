import json

import pytest
from click.testing import CliRunner
from hypothesis import settings

from ratecheck.catalogue import load_claims
from ratecheck.cli import main
from ratecheck.user_files import module_of

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def fresh_process(monkeypatch):
    """Forgets the user's files, as a real command does by starting anew."""

    def forget():
        load_claims.cache_clear()
        module_of.cache_clear()
        monkeypatch.setattr("ratecheck.schemes._USERS_SCHEMES", {})

    return forget


@pytest.fixture
def cli(tmp_path, monkeypatch, fresh_process):
    """Runs `ratecheck` in an empty folder whose name has a space."""
    folder = tmp_path / "my work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    fresh_process()
    return lambda *words, **options: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False, **options)


@pytest.fixture
def claims_in():
    def read(folder="reports/latest"):
        with open(f"{folder}/results.json") as file:
            results = json.load(file, parse_constant=lambda name: pytest.fail(f"{name} is not strict JSON"))
        return {claim["id"]: claim for claim in results["claims"]}

    return read
