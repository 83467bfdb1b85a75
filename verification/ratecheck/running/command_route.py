"""`check --command`: a program that reads one file and writes another. No shell is involved."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ratecheck.errors import ImplementationError, InputError
from ratecheck.running.array_files import read_arrays
from ratecheck.running.processes import TimedOutError, ending, kill_tree, last_output, new_log, start
from ratecheck.running.protocol import write_problem
from refschemes.fields import Record

PLACEHOLDER = re.compile(r"\{(problem|solution)(\.npz)?\}")  # without the suffix, the file is JSON


class Command:
    def __init__(self, scheme: str, line: str, timeout: float, scratch: Path) -> None:
        self.scheme, self.timeout, self.scratch = scheme, timeout, scratch
        try:
            self.words = shlex.split(line)
        except ValueError as cause:
            raise InputError(f"Cannot split --command into words: {cause}.") from None
        self.names = {role: role + (suffix or ".json") for role, suffix in PLACEHOLDER.findall(line)}
        for role in ("problem", "solution"):
            if role not in self.names:
                raise InputError(f"--command must contain {{{role}}}, which stands for that file's path.")
        if operators := {"|", "<", ">", ">>", "&&", "||", ";"}.intersection(self.words):
            raise InputError(f"--command runs without a shell, so {min(operators)} cannot work; use a script.")
        if not shutil.which(self.words[0]):
            raise InputError(f"{self.words[0]!r} is not an executable file, nor a program on the PATH.")

    def __call__(self, problem: Record, problem_id: str) -> dict[str, Any]:
        with TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as name:
            folder = Path(name)
            solution_file = folder / self.names["solution"]
            write_problem(folder / self.names["problem"], self.scheme, problem, problem_id)
            output = self._run(folder)
            if not solution_file.exists():
                raise ImplementationError(f"The command wrote no solution file.{output}")
            try:
                solution = read_arrays(solution_file)
            except InputError as cause:
                raise ImplementationError(str(cause).replace(str(folder), "...") + output) from None
        if solution.get("problem_id", problem_id) != problem_id:
            raise ImplementationError(f"The solution is for the problem {solution['problem_id']!r}, not this one.")
        return solution

    def _run(self, folder: Path) -> str:
        """Returns the end of what the program printed: its errors, and then its other output."""
        words = [PLACEHOLDER.sub(lambda found: str(folder / self.names[found[1]]), word) for word in self.words]
        with new_log() as errors, new_log() as prints:
            process = start(words, stdin=subprocess.DEVNULL, stdout=prints, stderr=errors)
            try:
                status = process.wait(self.timeout)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                if process.returncode != 0:
                    kill_tree(process.pid)
                    process.wait()
            output = last_output(errors) + last_output(prints)
        if status is None:
            raise TimedOutError(self.timeout, output)
        if status:
            raise ImplementationError(f"The command {ending(status)}.{output}")
        return output
