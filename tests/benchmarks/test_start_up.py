import subprocess
import sys

import pytest


@pytest.mark.parametrize("words", ["fit table.csv --order 2", "list", "--help"])
def test_process(benchmark, versus, best_of, tmp_path, words):
    def run(*arguments):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, check=True, capture_output=True)

    (tmp_path / "table.csv").write_text("h,error\n0.4,0.16\n0.2,0.04\n0.1,0.01\n0.05,0.0025\n")
    benchmark.pedantic(run, ["-m", "ratecheck", *words.split()], rounds=10)
    versus("import numpy, scipy.special", best_of(lambda: run("-c", "import numpy, scipy.special"), rounds=10)[0])
