"""The examples in the README and the docs, run in order in an empty folder.

A `toml` block whose first line is `# NAME.toml` is written to that file. In a `console` block
each `$ petard` line is run, and must print what follows it. A `pycon` block is a doctest.
In both, `...` stands for any text. Other blocks are not run.
"""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def has_examples(page):
    return any(kind in ("console", "pycon") for kind, _ in BLOCK.findall(page.read_text("utf-8")))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run_as_shown(page, petard):
    names = {}
    for kind, text in BLOCK.findall(page.read_text("utf-8")):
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
