"""Installs ratecheck with the given extras, and each declared dependency at its minimum: `tox -e minimum`."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]

project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = [requirement for extra in sys.argv[1:] for requirement in project["optional-dependencies"][extra]]
oldest = [requirement.replace(">=", "==") for requirement in project["dependencies"] + extras]
subprocess.run([sys.executable, "-m", "pip", "install", "--only-binary=:all:", *oldest, str(ROOT)], check=True)
