"""The manual's examples run as printed, outside the checkout."""

import doctest
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from ratecheck.describe import render
from ratecheck.schemes import SCHEMES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_DOCTESTS = [
    ".".join(file.relative_to(ROOT / root).with_suffix("").parts)
    for root in ("reference", "verification")
    for file in sorted((ROOT / root).rglob("*.py"))
    if ">>>" in file.read_text()
]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def run(folder, *command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("script", blocks("check.md", "sh") + blocks("tables.md", "sh"), ids=lambda text: text[:40])
def test_shell_examples(script, tmp_path):
    (tmp_path / "my_solver.py").write_text(blocks("check.md", "python")[0])
    assert re.search(r"pass|Solution", run(tmp_path, "bash", "-ec", script))


def test_pytest_example(tmp_path):
    for name, code in zip(["my_solver.py", "test_my_solver.py"], blocks("check.md", "python"), strict=True):
        (tmp_path / name).write_text(code)
    assert re.search(r"\d\d passed in", run(tmp_path, sys.executable, "-m", "pytest"))


@pytest.mark.parametrize(
    "code",
    [
        code
        for page in PAGES[1:]
        if page.name not in ("check.md", "tutorial.md")
        for code in blocks(page.name, "python")
    ],
    ids=lambda code: code[-40:],
)
def test_python_examples(code, tmp_path):
    assert "assert" in code
    run(tmp_path, sys.executable, "-c", code)


@pytest.mark.parametrize("module", WITH_DOCTESTS)
def test_docstrings(module):
    result = doctest.testmod(import_module(module))
    assert (result.failed, result.attempted > 0) == (0, True)


@pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)
def test_fields_are_documented_from_their_declarations(scheme):
    assert any(render(scheme, "markdown") in page.read_text() for page in PAGES)


@pytest.mark.parametrize("name", SCHEMES)
def test_each_scheme_opens_with_its_equation_and_its_code(name):
    opening = rf"\n## {name}\n\n\$\$[^$]+\$\$\n\nThe code is in \[{name}\.py\]\(\S+/{name}\.py\)"
    assert any(re.search(opening, page.read_text()) for page in PAGES)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_tutorial_works_as_written(tmp_path):
    """Each `text` block is part of what the command before it prints."""
    solver, output = tmp_path / "my_solver.py", ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S):
        if language == "python":
            solver.write_text(block)
        elif language == "diff":
            old, new = (line[1:] + "\n" for line in block.splitlines())
            solver.write_text(solver.read_text().replace(old, new))
        elif language == "sh":
            output = run(tmp_path, "bash", "-c", f"{block.strip()} || true")
        else:
            assert " ".join(block.split()) in " ".join(output.split())
            if "Diagnosis" in block:
                assert re.search(r"```text\n(.*?)```", PAGES[0].read_text(), re.S)[1] in output
