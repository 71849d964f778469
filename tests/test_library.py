"""What the library exports, and the loose values that it takes."""

import subprocess
import sys
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from petard import MapOptions, Refused, build, odds, rulings
from petard.actions import Attack
from petard.scene.kinds import HitPoints, Potentials, Rated, Section
from petard.table import sources

SCENE = build({"structures": {"gate": {"durability": 30}}, "creatures": {"guard": {"hp": 10}}})


@pytest.mark.parametrize("name", ["petard", "petard.actions", "petard.odds", "petard.table"])
def test_every_export_is_there(name):
    package = import_module(name)
    assert [each for each in package.__all__ if not hasattr(package, each)] == []
    assert not hasattr(package, "nothing")


@pytest.mark.parametrize(
    ("home", "export"),
    [
        ("petard.formats.options:MapOptions", "petard:MapOptions"),
        ("petard.geometry.area:Area", "petard:Area"),
        ("petard.scene.actions:Attack", "petard.actions:Attack"),
        ("petard.table.exports:export", "petard:export"),
        ("petard.odds.attacks:attack_odds", "petard.odds:attack_odds"),
        ("petard.odds.simulation:simulate", "petard.odds:simulate"),
        ("petard.odds.charts:save", "petard:odds.charts.save"),
    ],
)
def test_the_paths_in_the_docs_of_0_1_0_lead_to_the_same_things(home, export):
    assert resolve_name(home) is resolve_name(export)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import petard", {"petard.scene", "petard.rules"}),
        ("from petard import odds", {"petard.scene.actions", "numpy", "matplotlib"}),
        ("from petard import Table", {"petard.odds", "numpy", "shapely", "PIL"}),
    ],
)
def test_an_import_loads_only_what_it_needs(code, unwanted):
    program = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert unwanted.intersection(loaded) == set()


def test_the_odds_take_an_action_as_a_table_does():
    blast = Attack("blast", ["Guard"], damage="2d6 fire", area="20 ft radius")
    found = odds.attack_odds(SCENE, blast, odds.Method(exact=True))
    assert found.creatures["guard"].down == Fraction(1, 6)
    assert odds.simulate(SCENE, blast, hits=5, workers=1).creatures["guard"].down == 1
    for work in odds.attack_odds, odds.simulate:
        with pytest.raises(Refused, match="damage"):
            work(SCENE, Attack("blast", ["guard"], damage="2d"))


def test_the_odds_take_a_loose_ruling():
    ruling = rulings.Demolish([30], bonus=30, hits=3)
    assert odds.of(ruling, method=odds.Method(exact=True)).by_hit[-1] == Fraction(5963, 8000)


def test_a_map_takes_loose_options():
    house = Path(__file__).parent / "cases/corner-house.json"
    scene = sources.load(house, MapOptions(resistance="10 MSR")).scene
    assert {each.strength_as(Rated).resistance.left for each in scene.structures.values()} == {10}


def test_a_thing_is_read_only_as_its_own_kind():
    guard, gate = SCENE.creatures["guard"], SCENE.structures["gate"]
    assert (guard.body_as(HitPoints).hp, gate.strength_as(Section).durability) == (10, 30)
    with pytest.raises(Refused, match="is HitPoints, not Potentials"):
        guard.body_as(Potentials)
    with pytest.raises(Refused, match="is Section, not Rated"):
        gate.strength_as(Rated)
