"""One made-up convergence study, written as various programs would print it."""

import math

N = [4, 8, 16, 32, 64]
U = [float(f"{0.3 / n**2 * (1 + 0.4 / n):.4e}") for n in N]  # order 2
P = [float(f"{1.7 / n * (1 + 0.3 / n):.4e}") for n in N]  # order 1


def table(head, row, tail=""):
    lines = []
    for i, (n, e, p) in enumerate(zip(N, U, P, strict=True)):
        rate, p_rate = (f"{math.log2(errors[i - 1] / errors[i]):.2f}" if i else "-" for errors in (U, P))
        mantissa, power = f"{e:.4e}".split("e")
        cells = {"i": i, "step": i + 1, "n": n, "h": 1 / n, "e": e, "p": p, "cells": n * n, "dofs": (n + 1) ** 2}
        cells |= {"rate": rate, "p_rate": p_rate, "gap": rate.strip("-"), "p_gap": p_rate.strip("-")}
        cells |= {"zero": rate.replace("-", "0.00"), "nan": rate.replace("-", "NaN"), "after": f" r={rate}" * (i > 0)}
        cells |= {"red": f"{U[i - 1] / e:.2f}" if i else "-", "its": 7 + 3 * i + i % 2, "seconds": 0.013 * 3.7**i}
        cells |= {"H": str(1 / n).replace(".", ","), "E": str(e).replace(".", ","), "D": f"{mantissa}D{power}"}
        cells |= {"mantissa": mantissa, "power": int(power), "bracket": f" ({rate})" * (i > 0)}
        lines.append(row.format(**cells) + "\n")
    return head + "".join(lines) + tail


def listed(values, separator=" "):
    return separator.join(map(str, values))


H = [1 / n for n in N]

# Layouts that hold U alone: the text, and the flags that it needs.
ONE_SERIES = {
    "csv": (table("h,error\n", "{h},{e}"), []),
    "csv with spaces": (table("mesh size, L2 error\n", "{h}, {e}"), []),
    "tsv with units": (table("dt [s]\tError (%)\n", "{h}\t{e}"), []),
    "tabs that align": (table("h\t\terror\t\trate\n", "{h}\t{e}\t{gap}"), []),
    "spreadsheet": (table("\ufeffStudy, run 3\r\n\r\nH;Error\r\n", "{H};{E}\r", ";\r\n"), []),
    "quoted decimal commas": (table('"h","error"\n', '"{H}","{E}"'), []),
    "utf-16": (table("h\terror\n", "{h}\t{e}").encode("utf-16"), []),
    "latin-1": (table("h (µm),Größe\n", "{h},{e}").encode("latin-1"), []),
    "greek": (table("Δt;Fehler\n", "{H};{E}"), []),
    "fortran": (table("   dt     err\n", "  {h}  {D}"), []),
    "savetxt": (table("# n error\n", "{n:.18e} {e}"), []),
    "savetxt with commas": (table("# run 2\n# h error\n", "{h},{e}"), []),
    "index, error first": (table(",error,h\n", "{i},{e},{h}"), []),
    "printed frame": (table("     h  error\n", "{i}  {h}  {e}"), []),
    "R's frame with ratios": (table("   n  h  error  ratio\n", "{step}  {n}  {h}  {e}  {red}"), []),
    "a rate's name in brackets": (table(" N   L1 error (order)\n", "{n}  {e} ( {rate} )"), []),
    "error bars": (table("N error\n", "{n} {e} ± 1.0e-6"), []),
    "a seminorm": (table("1/h  |e|_1  order\n", "{n} {e} {rate}"), []),
    "grids with spaces": (table("grid  error\n", "{n} x {n} {e}"), []),
    "points in a sentence": (table("", "Running with {n} points...\n  max error {e}"), ["--dim", 1]),
    "named rates in brackets": (table("N L2 error rate\n", "{n} {e}{bracket}"), []),
    "frame indexed by h": (table("             L2  rate\nh\n", "{h:8.6f}  {e:.4e}  {nan}"), []),
    "julia frame": (
        table("5x2 DataFrame\n Row │ h        error\n     │ Float64  Float64\n─────┼────\n", "   {step} │ {h}  {e}"),
        [],
    ),
    "rates and a mean": (table("h,L2 error,L2 rate\n", "{h},{e},{rate}", "mean,,2.0\n"), []),
    "rates called p": (table("h,u,p\n", "{h},{e},{gap}"), []),
    "rates that start with 0": (table("N e r\n", "{n} {e} {zero}"), []),
    "reduction factors": (table("N e q\n", "{n} {e} {red}"), []),
    "rates in brackets": (table("N error\n", "{n} {e}{bracket}"), []),
    "aligned with a gap": (table("   h      L2 error   EOC  time\n", "{h:8.6f}  {e:.4e} {gap:4}  0.{n:02}"), []),
    "first row short": (table("h L2 error rate\n", "{h} {e} {gap}"), []),
    "iterations and times": (table("N  GMRES  error  CPU\n", "{n} {its} {e} {seconds:.3f}"), []),
    "a counter called step": (table("step,N,error\n", "{step},{n},{e}"), []),
    "dx and dt": (table("dx,dt,error\n", "{h},{h},{e}"), []),
    "cells and unknowns": (table("dofs cells error\n", "{dofs} {cells} {e}"), ["--dim", 2]),
    "value and error": (table("n,approximation,error\n", "{n},3.1{n},{e}"), []),
    "grids": (table("mesh   error\n", "{n}x{n}  {e}"), []),
    "numbers in the title": (table("gamma = 0.1  delta = 2\nh error\n", "{h} {e}", "Elapsed time 3.2 s\n"), []),
    "progress between rows": (table("h error\n", "Solving on mesh {n}\n{h} {e}"), []),
    "header on every row": (table("", "h error\n{h} {e}"), []),
    "blank lines": (table("h,error\n", "{h},{e}\n"), []),
    "colours": (table("\x1b[1mh error\x1b[0m\n", "{h} \x1b[32m{e}\x1b[0m"), []),
    "boxes": (table("┌──┬──┐\n│ h │ ||u - u_h|| │\n├──┼──┤\n", "│ {h} │ {e} │", "└──┴──┘\n"), []),
    "latex": (table("\\toprule\n$h$ & error \\\\ \\hline\n", "$1/{n}$ & {e} \\\\", "\\end{tabular}\n"), []),
    "latex with powers": (
        table(
            "\\begin{tabular}{lcc}\n$\\Delta t$ & $\\|u-u_h\\|_{L^2}$ & EOC \\\\\n\\midrule\n",
            "$\\frac{{1}}{{{n}}}$ & ${mantissa} \\times 10^{{{power}}}$ & {rate} \\\\",
        ),
        [],
    ),
    "exponents in brackets": (table("N error\n", "{n} {mantissa}({power})"), []),
    "thousands": (table("cells;error\n", "{cells:,};{e}"), ["--dim", 2]),
    "matlab": (table("ans =\n\n", "   {h}   {e}"), ["--variable", "h"]),
    "matlab table": (table("T =\n\n  5x2 table\n\n     h       err\n    ___    ____\n\n", "    {h}    {e}"), []),
    "numbered columns": (table("", "{e},{n},{h}"), ["--x", 3, "--error", 1, "--variable", "h"]),
    "markdown": (
        table("| cells | L2 | rate | H1 |\n|--:|--|--|--|\n", "| {cells} | {e} | {rate} | {h} |"),
        ["--error", "l2", "--dim", 2],
    ),
    "labelled": (table("", "h: {h} Error: {e}"), []),
    "labelled without marks": (table("", "h {h} error {e}"), []),
    "labelled with a late rate": (table("", "h={h} E={e}{after}"), []),
    "labelled and timed": (table("", "[run] N={n}, err={e}, {its} iterations, took {seconds:.2f} s"), []),
    "sentences": (table("", "The error for N = {n} is {e}."), []),
    "time stamps": (table("", "2026-03-01 12:00:{its:02},123 INFO n={n} err={e}"), []),
    "labels after their numbers": (table("", "Level {i}: {cells} cells, error {e}"), ["--dim", 2]),
    "indexed labels": (table("", "L2ERROR[{i}] = {e}"), ["--ratio", 2]),
    "names of several words": (table("Num elements H1 seminorm error\n", "{cells} {e}"), ["--dim", 2]),
    "a line of units": (table("h L2\n(m) (K)\n", "{h} {e}"), []),
    "json lines": (table("", '{{"h": {h}, "error": {e}}}'), []),
    "printed tuples": (table("h error\n", "({h}, np.float64({e}))"), []),
    "one run of a program per level": (
        table(
            "",
            "Options used:\n   --order 1\n   --refine {i}\nNumber of unknowns: {cells}\n"
            "   Iteration :   0  (B r, r) = 0.{n}1\n   Iteration :   1  (B r, r) = 1e-{its}\n"
            "Average reduction factor = 0.{its}\n\n|| u_h - u ||_{{L^2}} = {e}\n",
        ),
        ["--dim", 2],
    ),
    "newton's method between": (
        table("", "Mesh: N = {n}\n iter residual\n 0 1.0e-1\n 1 2.{n}e-4\n 2 1e-11\nL2 error: {e}"),
        [],
    ),
    "errors alone": (table("", "{e}"), ["--ratio", 2]),
    "errors and rates": (table("error     EOC\n", "{e}  {rate}"), ["--ratio", 2]),
    "levels": (table("level error\n", "{i} {e}"), ["--ratio", 2]),
    "labelled errors alone": (table("", "L2 error = {e}"), ["--ratio", 2]),
    "lists": (f"h = {H}\nerrors = {U}\n", ["--transpose"]),
    "row vectors": (f"h =\n\n   {listed(H)}\n\nerr =\n\n   {listed(U)}\n", ["--transpose"]),
    "sideways with rates": (f"N {listed(N)}\nL2 error {listed(U)}\nrate 2.07 2.03 2.02 2.01\n", ["--transpose"]),
}

DEAL_II_LOG = (
    "Cycle {i}:\n   Number of active cells:       {cells}\n   Number of degrees of freedom: {dofs}\n"
    "   {its} CG iterations needed to obtain convergence.\n"
)
ZONE = 'ZONE T="{}", I=5, F=POINT\n'

# Layouts that hold U and then P: the text, the flags, and the two names.
TWO_SERIES = {
    "csv": (table("h,u,p\n", "{h},{e},{p}"), [], "u", "p"),
    "no header": (table("", "{h} {e} {p}"), ["--variable", "h"], "column 2", "column 3"),
    "a temperature": (table("h,u,T\n", "{h},{e},{p}"), [], "u", "T"),
    "methods named by order": (table("h,second order,first order\n", "{h},{e},{p}"), [], "second order", "first order"),
    "uneven gaps in the header": (
        table("h  L2-error  EOC  H1-error EOC  CPU(s) iter\n", "{h} {e} {rate} {p} {p_rate} {seconds} {its}"),
        [],
        "L2-error",
        "H1-error",
    ),
    "a cost that falls": (table("N,u,s,assembly\n", "{n},{e},{p},{seconds}"), [], "u", "s"),
    "names of two words between single spaces": (
        table("h velocity error rate pressure error rate\n", "{h} {e} {rate} {p} {p_rate}"),
        [],
        "velocity error",
        "pressure error",
    ),
    "degrees as names": (table("h,2,1\n", "{h},{e},{p}"), [], "2", "1"),
    "header over value and rate": (
        table("cells    velocity          pressure\n", "{cells:5} {e:.4e} {rate:>5} {p:.4e} {p_rate:>5}"),
        ["--dim", 2],
        "velocity",
        "pressure",
    ),
    "deal.II": (
        table("", DEAL_II_LOG)
        + table(
            "cycle # cells # dofs     L2               H1\n",
            "{i:5} {cells:7} {dofs:6} {e:.4e} {rate:>4} {p:.4e} {p_rate:>4}",
        ),
        ["--dim", 2],
        "L2",
        "H1",
    ),
    "deal.II with two rates": (
        table(
            "n cells          L2                 H1\n", "{i} {cells:5} {e:.4e} {red:>4} {rate:>4} {p:.4e} {p_rate:>4}"
        ),
        ["--dim", 2],
        "L2",
        "H1",
    ),
    "deal.II log": (
        table("", DEAL_II_LOG + "   L2 error: {e}\n   H1 error: {p}"),
        ["--dim", 2],
        "L2 error",
        "H1 error",
    ),
    "MFEM": (
        table(
            "   DOFs         h      L^2 error     L^2 rate      H^1 error     H^1 rate\n" + "-" * 70 + "\n",
            "{dofs:7} {h:9} {e:14} {zero:>12} {p:14} {p_rate:>12}",
        ),
        [],
        "L^2 error",
        "H^1 error",
    ),
    "two header lines": (
        table(
            "        velocity          pressure\n N    error     rate    error     rate\n",
            "{n:2} {e:.4e} {rate:>5}  {p:.4e} {p_rate:>5}",
        ),
        [],
        "velocity error",
        "pressure error",
    ),
    "latex with multicolumn": (
        table(
            " & \\multicolumn{2}{c}{$u$} & \\multicolumn{2}{c}{$p$} \\\\ \\cline{2-5}\n"
            "$h$ & error & rate & error & rate \\\\\n",
            "$2^{{-{step}}}$ & \\num{{{e}}} & {rate} & \\num{{{p}}} & {p_rate} \\\\",
        ),
        [],
        "u error",
        "p error",
    ),
    "latex with rates in brackets": (
        table("$N$ & A & B \\\\\n", "{n} & {e}{bracket} & {p} ({p_rate}) \\\\"),
        [],
        "A",
        "B",
    ),
    "labelled among noise": (
        table("", "Solving on level {i}...\n  converged in {its} iterations\nN = {n}, L2 = {e}, H1 = {p}"),
        [],
        "L2",
        "H1",
    ),
    "labelled with rates": (table("", "n={n} | u: {e} rate: {rate} | p: {p} rate: {p_rate}"), [], "u", "p"),
    "labelled blocks": (
        table("Scheme A\n", "h={h} E={e}{after}") + table("Scheme B\n", "h={h} E={p}"),
        [],
        "Scheme A",
        "Scheme B",
    ),
    "labelled by degree": (
        table("", "degree=2 h={h} error={e}") + table("", "degree=1 h={h} error={p}"),
        [],
        "degree 2",
        "degree 1",
    ),
    "blocks": (
        table("degree 2\nh error\n", "{h} {e}") + table("\ndegree 1\nh error\n", "{h} {p}"),
        [],
        "degree 2",
        "degree 1",
    ),
    "blocks under one header": (
        table("h error\ndegree 2\n", "{h} {e}") + table("degree 1\n", "{h} {p}"),
        [],
        "degree 2",
        "degree 1",
    ),
    "blocks with their own names": (table("h L2\n", "{h} {e}") + table("h H1\n", "{h} {p}"), [], "L2", "H1"),
    "blocks with a run time": (
        table("A\nh e runtime\n", "{h} {e} {seconds}") + table("B\nh e runtime\n", "{h} {p} {seconds}"),
        [],
        "A",
        "B",
    ),
    "gnuplot": (table("# h error\n", "{h} {e}") + table("\n\n", "{h} {p}"), [], "block 1", "block 2"),
    "tecplot": (
        table('TITLE = "Study"\nVARIABLES = "h", "L2 error"\n' + ZONE.format("fine"), "{h} {e}")
        + table(ZONE.format("upwind"), "{h} {p}"),
        [],
        "fine",
        "upwind",
    ),
    "tecplot with a name on each line": (
        table('TITLE = "Study"\nVARIABLES = "h"\n"u"\n"p"\nZONE T="all"\n I=5, J=1\n', "{h} {e} {p}"),
        [],
        "u",
        "p",
    ),
    "tecplot with formulas as names": (
        table('variables="N","h^2=1/N","h=sqrt(1/N)","Cf"\nzone t="A"\n', "{cells}, {seconds}, {h}, {e}")
        + table('zone t="B"\n', "{cells}, {seconds}, {h}, {p}"),
        [],
        "A",
        "B",
    ),
    "frame with two indices": (
        table("           L2\ndeg N\n", "    {n:<3} {e:.4e}").replace("    4 ", "2   4 ")
        + table("", "    {n:<3} {p:.4e}").replace("    4 ", "1   4 "),
        [],
        "deg 2",
        "deg 1",
    ),
    "blocks without x": (
        table("l2\nerror EOC\n", "{e} {rate}", "\nmean 2.03\n") + table("linf\nerror EOC\n", "{p} {p_rate}"),
        ["--ratio", 2],
        "l2",
        "linf",
    ),
    "long format": (table("method,h,error\n", "heun,{h},{e}\neuler,{h},{p}"), [], "heun", "euler"),
    "long format by order": (table("order,h,error\n", "2,{h},{e}\n1,{h},{p}"), [], "order 2", "order 1"),
    "long format by viscosity": (
        table("nu h error\n", "0.1 {h} {e}") + table("", "0.01 {h} {p}"),
        [],
        "nu 0.1",
        "nu 0.01",
    ),
    "label on the first row only": (
        table("k,N,error\n", ",{n},{e}").replace(",4,", "2,4,") + table("", ",{n},{p}").replace(",4,", "1,4,"),
        [],
        "k 2",
        "k 1",
    ),
    "sideways": (f"N = {listed(N, ', ')}\nA: {listed(U, ', ')}\nB: {listed(P, ', ')}\n", ["--transpose"], "A", "B"),
    "sideways csv": (f"N,{listed(N, ',')}\nA,{listed(U, ',')}\nB,{listed(P, ',')}\n", ["--transpose"], "A", "B"),
}
