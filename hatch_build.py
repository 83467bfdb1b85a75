"""Stamps a distribution with the commit that it was built from."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CommitStamp(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" or not (Path(self.root, ".git").exists() and shutil.which("git")):
            return
        self.scratch = TemporaryDirectory()
        stamp = Path(self.scratch.name, "commit.txt")
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        stamp.write_bytes(subprocess.run(command, cwd=self.root, capture_output=True).stdout)
        folder = "ratecheck" if self.target_name == "wheel" else "verification/ratecheck"
        build_data["force_include"][str(stamp)] = f"{folder}/commit.txt"
