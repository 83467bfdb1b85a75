import json
import subprocess
import sys
from pathlib import Path

import pytest

from ratecheck import fit_rate

N = [4, 8, 16, 32, 64]
ERRORS = [float(f"{0.3 / n**2 * (1 + 0.4 / n):.4e}") for n in N]


def table(head, row, tail=""):
    lines = []
    for i, (n, e) in enumerate(zip(N, ERRORS, strict=True)):
        cells = {
            "i": i,
            "n": n,
            "h": 1 / n,
            "e": e,
            "cells": n * n,
            "rate": "2.0" if i else "-",
            "gap": "2.0" * (i > 0),
        }
        written = {"H": str(1 / n).replace(".", ","), "E": str(e).replace(".", ","), "D": f"{e:.4E}".replace("E", "D")}
        lines.append(row.format(**cells, **written) + "\n")
    return head + "".join(lines) + tail


LAYOUTS = {
    "csv": (table("h,error\n", "{h},{e}"), []),
    "tsv with units": (table("dt [s]\tError (%)\n", "{h}\t{e}"), []),
    "spreadsheet": (table("\ufeffStudy, run 3\r\n\r\nH;Error\r\n", "{H};{E}\r", ";\r\n"), []),
    "quoted decimal commas": (table('"h","error"\n', '"{H}","{E}"'), []),
    "fortran": (table("   dt     err\n", "  {h}  {D}"), []),
    "savetxt": (table("# n error\n", "{n:.18e} {e}"), []),
    "savetxt with commas": (table("# run 2\n# h error\n", "{h},{e}"), []),
    "index, error first": (table(",error,h\n", "{i},{e},{h}"), []),
    "printed frame": (table("     h  error\n", "{i}  {h}  {e}"), []),
    "rates and a mean": (table("h,L2 error,L2 rate\n", "{h},{e},{rate}", "mean,,2.0\n"), []),
    "aligned with a gap": (table("   h      L2 error   EOC  time\n", "{h:8.6f}  {e:.4e} {gap:3}  0.{n:02}"), []),
    "single spaces": (table("h L2 error rate\n", "{h} {e} {rate}"), []),
    "numbers in the title": (table("gamma = 0.1  delta = 2\nh error\n", "{h} {e}", "Elapsed time 3.2 s\n"), []),
    "latex": (table("\\toprule\n$h$ & error \\\\ \\hline\n", "$1/{n}$ & {e} \\\\", "\\end{tabular}\n"), []),
    "thousands": (table("cells;error\n", "{cells:,};{e}"), ["--dim", 2]),
    "matlab": (table("ans =\n\n", "   {h}   {e}"), ["--variable", "h"]),
    "numbered columns": (table("", "{e},{n},{h}"), ["--x", 3, "--error", 1, "--variable", "h"]),
    "markdown": (
        table("| cells | L2 | rate | H1 |\n|--:|--|--|--|\n", "| {cells} | {e} | {rate} | {h} |"),
        ["--error", "l2", "--dim", 2],
    ),
}


@pytest.mark.parametrize(("text", "flags"), LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_result(cli, text, flags):
    result = cli("fit", "--order", 2, "--json", *flags, input=text)
    assert result.exit_code == 0, result.output
    found, expected = json.loads(result.stdout), fit_rate(N, ERRORS, 2, variable="n")
    assert found["verdict"] == "pass"
    assert [found["order"], *found["interval"]] == pytest.approx([expected.order, *expected.interval])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("", "{h},{e}"), "--variable"),
        (table("", "{e},{h}"), "--x"),
        (table("h,L2,H1\n", "{h},{e},{h}"), "'L2' or 'H1'; choose with --error"),
        (table("dx,dt,error\n", "{h},{h},{e}"), "'dx' or 'dt'; choose with --x"),
        (table("dofs,error\n", "{cells},{e}"), "--dim"),
        (table("h,rate\n", "{h},2.0"), "error column is not clear"),
        (table("h,log(error)\n", "{h},{e}"), "error column is not clear"),
        (table("h,error\nn/a,0.1\n", "{h},{e}"), "Line 2, 'h': 'n/a' is not a number"),
        (table("h,error\n", "{h},{e}", "0.01,failed\n"), "Line 7, 'error': 'failed'"),
        (table("h,error\n", "{h},{e}", "#DIV/0!,0.1\n"), "Line 7"),
        (table("h,error\n", "{h},{e}", "0.01,NaN\n"), "Line 7: the error is nan"),
        (table("h,error\n", "{H},{E}"), "4 cells, but the header names 2"),
        (table("h,error\n", "{h},{e}") * 2, "Line 7 interrupts"),
        (table("degree,h,error\n", "1,{h},{e}\n2,{h},{h}"), "'degree' splits the rows into 2 tables"),
        ("n;error\n1,024;1\n2,048;2\n", "may be decimal or separate thousands"),
        (table("h,error\n", "{h},{e}").encode("utf-16"), "UTF-8"),
        ("", "no table"),
    ],
)
def test_never_guesses(cli, text, message):
    result = cli("fit", "--order", 2, input=text)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (["--order", "3"], 1),
        (["--order", "4/3"], 0),
        (["--order", "4/3", "--sharp"], 1),
        (["--order", "2", "--floor", "1e-3"], 3),
        (["--order", "0"], 2),
        (["--order", "2", "--error", "rate"], 2),
        (["--order", "2", "--plot", "plot.txt"], 2),
    ],
)
def test_exit_status(cli, flags, status):
    assert cli("fit", *flags, input=table("h,error,rate\n", "{h},{e},{rate}")).exit_code == status


def test_plot_takes_names_as_text(cli):
    Path("t.csv").write_text(table("h,$\\broken$ error\n", "{h},{e}"))
    assert cli("fit", "t.csv", "--order", 2, "--plot", "p.svg").exit_code == 0
    assert "$\\broken$ error" in Path("p.svg").read_text()


def test_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "ratecheck", "fit", "--order", "2"]
    run = subprocess.run(command, input=LAYOUTS["csv"][0], capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in run.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "sympy", "skfem", "matplotlib", "hypothesis"}
