"""The examples in the README and the docs, run in order beside the tutorial's map.

A `toml` block whose first line is `# NAME.toml` is written to that file. In a `console` block
each `$ petard` line is run, and must print what follows it. A `pycon` block is a doctest.
In both, `...` stands for any text. A `python` block is run beside a map, keep.dd2vtt. Other blocks
are not run. The Python on each page must also pass mypy, as one program.
"""

import doctest
import re
import shutil
from pathlib import Path

import pytest
from mypy import api as mypy

from petard import Table, demo, export

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

# Examples would pass as well if everything were Any. Strict mypy reports an ignore that is idle.
TYPES = """
from typing import assert_type
from petard import Area, odds
from petard.actions import Attack, Set
from petard.scene import attacks

Attack("ram", ["guard"], damage="2d6", area="20 ft radius")
Attack("ram", [1])  # type: ignore[list-item]
Attack(area=20)  # type: ignore[arg-type]
assert_type(Set(["guard"], {"hp": 5}).names, tuple[str, ...])
assert_type(attacks.Attack().area, Area | None)
assert_type(odds.ask("demolish", structures=[30], bonus=20).median, int | None)
"""


def blocks(page, *kinds):
    return [(kind, text) for kind, text in BLOCK.findall(page.read_text("utf-8")) if kind in kinds]


def pages_with(*kinds):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, *kinds)]


@pytest.mark.parametrize("page", pages_with("console", "pycon"))
def test_examples_run_as_shown(page, petard):
    names = {}
    shutil.copy(ROOT / "docs" / "mill.dd2vtt", "mill.dd2vtt")
    for kind, text in blocks(page, "toml", "console", "pycon"):
        if kind == "toml" and (name := re.match(r"# (\S+\.toml)\n", text)):
            Path(name[1]).write_text(text, "utf-8")
        elif kind == "console":
            for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                line, _, expected = step.partition("\n")
                assert line.startswith("petard "), "put other programs in an sh block"
                result = petard.run(line.removeprefix("petard "))
                assert result.exit_code == (2 if expected.startswith("Error") else 0), result.output
                matches = doctest.OutputChecker().check_output(expected, result.output, FLAGS)
                assert matches or not expected.strip(), f"$ {line}\n{result.output}"
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, page.name, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs


@pytest.mark.parametrize("page", pages_with("python"))
def test_programs_run(page, petard):
    if page.name == "api.md":
        pytest.skip("it needs a server, so tests/web/test_api.py runs it")
    with Table.new("siege.petard", demo.siege()) as table:
        export(table, "keep.dd2vtt")
    for _, text in blocks(page, "python"):
        exec(text, {})


def test_examples_pass_mypy(tmp_path):
    programs = {
        tmp_path / f"{page.stem.replace('-', '_')}_page.py": "".join(
            doctest.script_from_examples(text) if kind == "pycon" else text for kind, text in found
        )
        for page in PAGES
        if (found := blocks(page, "python", "pycon"))
    }
    programs[tmp_path / "types_found.py"] = TYPES
    for path, program in programs.items():
        path.write_text(program, "utf-8")
    report, errors, status = mypy.run(
        ["--strict", f"--cache-dir={ROOT / '.mypy_cache'}", *map(str, programs)]
    )
    assert status == 0, report + errors


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
