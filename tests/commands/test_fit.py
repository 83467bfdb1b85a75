import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from ratecheck import extrapolate, fit_rate
from support.layouts import ONE_SERIES, TWO_SERIES, H, N, P, U, listed, table


def assert_fits(found, errors):
    expected = fit_rate(N, errors, variable="n")
    assert [found["order"], *found["interval"]] == pytest.approx([expected.order, *expected.interval])


@pytest.mark.parametrize(("text", "flags"), ONE_SERIES.values(), ids=ONE_SERIES)
def test_every_layout_gives_the_same_result(cli, text, flags):
    result = cli("fit", "--order", 2, "--json", *flags, input=text)
    assert result.exit_code == 0, result.output
    found = json.loads(result.stdout)
    assert found["verdict"] == "pass"
    assert_fits(found, U)
    assert "Read 5 rows" in cli("fit", *flags, input=text).stdout


@pytest.mark.parametrize(("text", "flags", "first", "second"), TWO_SERIES.values(), ids=TWO_SERIES)
def test_every_column_and_block_is_judged(cli, text, flags, first, second):
    result = cli("fit", "--order", 2, "--json", *flags, input=text)
    assert result.exit_code == 1, result.output
    found = json.loads(result.stdout)
    assert [(series["name"], series["verdict"]) for series in found] == [(first, "pass"), (second, "fail")]
    assert_fits(found[0], U)
    assert_fits(found[1], P)
    assert cli("fit", "--order", 2, "--order", f"{second}=1", *flags, input=text).exit_code == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("", "{h},{e}"), "--variable"),
        (table("", "{e},{h}"), "--x"),
        (table("dx,dt,error\n", "{h},{cells}e-5,{e}"), "'dx' or 'dt'; choose with --x"),
        (table("N,dt,error\n", "{n},{h}e-{i},{e}"), "'dt' or 'N'; choose with --x"),
        (table("h u p\n", "{h} {e} {p}", "0.01 3e-5 ********\n"), "Line 7, 'p'"),
        (table("h,u,p\n", "{h},{e},{p}", "0.01,3e-5,********\n"), "Line 7, 'p'"),
        (table("dofs,error\n", "{cells},{e}"), "--dim"),
        (table("step,error\n", "{step},{e}"), "--ratio"),
        (table("step,error\n", "{n},{e}"), "--variable"),
        (table("error EOC\n", "{e} {rate}"), "--ratio"),
        (table("L2,H1\n", "{e},{p}"), "--ratio"),
        (table("u,p\n", "{e},{p}"), "--ratio"),
        (TWO_SERIES["sideways"][0], "--transpose"),
        (TWO_SERIES["sideways csv"][0], "--transpose"),
        (ONE_SERIES["lists"][0], "--transpose"),
        (ONE_SERIES["row vectors"][0], "--transpose"),
        (f"{listed(H)}\n{listed(U)}\n{listed(P)}\n", "--transpose"),
        (f"method {listed(N)}\nA {listed(U)}\nB {listed(P)}\n", "--transpose"),
        (table("h,rate\n", "{h},2.0"), "error column is not clear"),
        (table("h,log(error)\n", "{h},{e}"), "error column is not clear"),
        (table("h,error\nn/a,0.1\n", "{h},{e}"), "Line 2, 'h': 'n/a' is not a number"),
        (table("h,error\n", "{h},{e}", "0.01,failed\n"), "Line 7, 'error': 'failed'"),
        (table("h,error\n", "{h},{e}", "0.01,\n"), "Line 7, 'error': the cell is empty"),
        (table("h,error\n", "{h},{e}", "\n0.01\n"), "Line 8, 'error': the cell is empty"),
        (table("h error\n", "{h} {e}", "0.01 did not converge\n"), "Line"),
        (table("", "h = {h}, error = {e}", "h = 0.01, the solver diverged\n"), "Line 6, 'error': the cell is empty"),
        (table("", "h = {h}, error = {e}", "h = 0.01, error = nan\n"), "Line 6: the error is nan"),
        (table("h,error\n", "{h},{e}", "#DIV/0!,0.1\n"), "Line 7"),
        (table("h,error\n", "{h},{e}", "0.01,NaN\n"), "Line 7: the error is nan"),
        (table("h,lift\n", "{h},-{e}"), "--values"),
        (table("h,error\n", "{H},{E}"), "4 cells, but the header names 2"),
        ("n;error\n1,024;1\n2,048;2\n", "may be decimal or separate thousands"),
        (b"PK\3\4\0\0", "not text"),
        ("", "no table"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_never_guesses(cli, text, message):
    result = cli("fit", "--order", 2, input=text)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ([], 0),
        (["--order", "3"], 1),
        (["--order", "4/3"], 0),
        (["--order", "4/3", "--sharp"], 1),
        (["--order", "2", "--floor", "1e-3"], 3),
        (["--order", "0"], 2),
        (["--order", "eror=2"], 2),
        (["--order", "2", "--order", "3"], 2),
        (["--sharp"], 2),
        (["--ratio", "1/2"], 2),
        (["--values", "--floor", "0"], 2),
        (["--order", "2", "--error", "rate"], 2),
        (["--order", "2", "--plot", "plot.txt"], 2),
    ],
)
def test_exit_status(cli, flags, status):
    assert cli("fit", *flags, input=table("h,error,rate\n", "{h},{e},{rate}")).exit_code == status


def test_what_is_left_out_is_named(cli):
    text = table("h,error,rate,time,B\n", "{h},{e},{rate},{seconds},{e}", "0.0078125,1.8368e-5,2.0,9.0,-\nmean,,2.0\n")
    result = cli("fit", "--order", 2, input=text)
    assert result.exit_code == 0
    left_out = result.stdout.splitlines()[-1]
    assert all(part in left_out for part in ["'rate' (rates)", "'time'", "'B' on line 7", "line 8"])


@pytest.mark.parametrize("height", [0.21, 0.25, 2.0, 4.0])
def test_a_pressure_that_stalls_is_no_column_of_rates(cli, height):
    text = "h,u,p\n" + "".join(f"{h},{e},{height + e}\n" for h, e in zip(H, U, strict=True))
    found = json.loads(cli("fit", "--order", 2, "--json", input=text).stdout)
    assert [series["verdict"] for series in found] == ["pass", "fail"]


def test_repeated_levels_are_replicates(cli):
    for text in [
        table("h,error\n", "{h},{e}\n{h},{e}"),
        "run,h,error\n" + table("", "1,{h},{e}", "\n") + table("", "2,{h},{e}"),
    ]:
        assert "Read 10 rows" in cli("fit", "--order", 2, input=text).stdout


def test_an_order_for_one_column_leaves_the_others_measured(cli):
    result = cli("fit", "--order", "h1=1", "--json", input=table("h,L2 error,H1 error\n", "{h},{e},{p}"))
    assert (result.exit_code, [series["verdict"] for series in json.loads(result.stdout)]) == (0, [None, "pass"])


def test_spectral_convergence_in_the_degree_is_named(cli):
    text = "h,degree,error\n" + "".join(f"0.5,{k},{7.0**-k:.3e}\n" for k in range(1, 10))
    result = cli("fit", input=text)
    assert "exponential" in result.stdout
    assert "floor" not in result.stdout


def test_values_are_extrapolated(cli):
    values = [1.25 + e for e in U]
    text = "h,lift\n" + "".join(f"{h},{value}\n" for h, value in zip(H, values, strict=True))
    found, expected = json.loads(cli("fit", "--values", "--json", input=text).stdout), extrapolate(H, values)
    assert [found[key] for key in ("limit", "uncertainty", "order")] == [
        expected.limit,
        expected.uncertainty,
        expected.order,
    ]
    assert "grid convergence index" in cli("fit", "--values", input=text).stdout
    assert [cli("fit", "--values", "--order", order, input=text).exit_code for order in (2, 3)] == [0, 1]
    assert "--values" in cli("fit", "--order", 2, input=text).stdout


def test_values_without_a_limit_give_strict_json(cli):
    result = cli("fit", "--values", "--json", input=table("h,drag\n", "{h},{n}.5"))
    assert (result.exit_code, json.loads(result.stdout)["uncertainty"]) == (3, None)


@pytest.mark.parametrize("flags", [["--order", 2], [], ["--values"]])
def test_the_plot_has_every_series_and_takes_names_as_text(cli, flags):
    Path("t.csv").write_text(table("h,$\\broken$,_second\n", "{h},{e},{p}"))
    assert cli("fit", "t.csv", *flags, "--plot", "p.svg").exit_code in (0, 1)
    assert all(f"{name}: order" in Path("p.svg").read_text() for name in ["\\broken", "_second"])


def test_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "ratecheck", "fit", "--order", "2"]
    run = subprocess.run(command, input=ONE_SERIES["csv"][0], capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in run.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "sympy", "skfem", "matplotlib", "hypothesis"}


SAMPLES = [
    (layout[0], layout[1]) for layout in [*ONE_SERIES.values(), *TWO_SERIES.values()] if isinstance(layout[0], str)
]
SCRAPS = [
    "",
    "\n",
    "\n\n",
    " ",
    ",",
    ";",
    "|",
    "&",
    "=",
    ":",
    "-",
    "0",
    "nan",
    "1e999",
    "h",
    "error",
    '"',
    "(",
    "[",
    "#",
]


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_gives_a_result_or_a_message(cli, seed):
    rng = random.Random(seed)
    for text, flags in SAMPLES:
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(text) + 1)
            text = text[:start] + rng.choice(SCRAPS) + text[start + rng.choice([0, 1, 5, 40]) :]
        result = cli("fit", *flags, *rng.choice([[], ["--values"], ["--transpose"]]), input=text)
        assert result.stdout or result.stderr.startswith("Error: ")
