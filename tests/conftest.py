import json

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from petard import Table
from petard.cli import cli
from tests.playing import EXAMPLES, words_in

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    """Mark the tests that drive a browser, so that `-m "not browser"` leaves them out."""
    if {"browser", "firefox", "network"} & set(item.fixturenames):
        item.add_marker("browser")


@pytest.fixture
def table(tmp_path):
    with Table.new(tmp_path / "game.petard", EXAMPLES, seed=1) as table:
        yield table


class Terminal:
    """Runs command lines, as typed after `petard`."""

    def run(self, line, keys=None, color=False):
        words = words_in(line) if isinstance(line, str) else line
        return CliRunner().invoke(cli, words, input=keys, color=color, catch_exceptions=False)

    def __call__(self, line, keys=None):
        result = self.run(line, keys)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, line):
        return json.loads(self(f"{line} --json"))

    def refusal(self, line, keys=None):
        result = self.run(line, keys)
        assert (result.exit_code, result.stdout) == (2, ""), result.output
        return result.stderr


@pytest.fixture
def petard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Terminal()
