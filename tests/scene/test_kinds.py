"""What must hold for every kind of structure and body. A new kind is covered by being listed."""

import subprocess
import sys
from typing import get_args

import pytest

from petard import Dice, Refused, Table, build, export, read
from petard.actions import Attack, Extinguish, Heal, Ignite, Next, Repair, Set
from petard.odds import Method
from petard.odds.attacks import attack_odds
from petard.odds.simulation import simulate
from petard.scene import kinds
from petard.scene.kinds import AnyBody, AnyStrength
from petard.scene.play import Play
from petard.table import players_view
from petard.views.cards import card_of
from petard.web.pages import forms
from petard.web.templating import html
from tests.odds.test_scenes import every_play, flat

STRENGTHS, BODIES = get_args(AnyStrength), get_args(AnyBody)
HEAVY = {"attack": "it", "demolition": 99, "damage": "900"}


def each(listed):
    return pytest.mark.parametrize("kind", listed, ids=lambda kind: kind.__name__)


def scene_with(kind):
    """A hut in which "it" is a wall with a guard behind it, or else a member of the party."""
    document = {
        "rules": {"collapse": {"giving_way": {"wall": "d2*9"}}},
        "map": {"width": 30, "height": 30},
        "zones": {"hut": {"at": [15, 15]}},
        "structures": {"rest": {"material": "granite", "line": "10,10 20,10 20,20 10,20"}},
        "creatures": {"guard": {"hp": 12, "at": [12.5, 12.5]}},
    }
    if kind in STRENGTHS:
        document["structures"]["it"] = kind.example | {"line": "10,10 10,20"}
        document["creatures"]["guard"]["behind"] = "it"
    else:
        document["structures"]["front"] = {"material": "granite", "line": "10,10 10,20"}
        document["creatures"]["it"] = kind.example | {"side": "party", "at": [17.5, 17.5]}
    return build(document)


def noun(kind):
    return "structure" if kind in STRENGTHS else "creature"


def part(scene):
    return (
        scene.structures["it"].strength if "it" in scene.structures else scene.creatures["it"].body
    )


def after(scene, action):
    play = Play(scene, Dice.seeded(1))
    read(type(action), action).run(play)
    return play.scene


@each(STRENGTHS + BODIES)
def test_its_keys_choose_it_and_it_starts_unharmed(kind):
    scene = scene_with(kind)
    assert type(part(scene)) is kind
    assert set(kind.example) & set(kind.chosen_by)
    card = card_of(scene, noun(kind), "it")
    assert (card.stage == "undamaged") if kind in STRENGTHS else (card.health == "unhurt")
    assert [n for n in dir(kind) if getattr(getattr(kind, n), "__isabstractmethod__", 0)] == []


@each(STRENGTHS)
def test_a_heavy_hit_razes_it_unless_it_says_why_not(kind):
    scene, attack = scene_with(kind), read(Attack, HEAVY)
    hit, immune = after(scene, attack), bool(part(scene).immunity(attack))
    assert hit.structures["it"].stage == ("undamaged" if immune else "razed")
    assert hit.structures["it"].standing == immune
    assert (hit.zones["hut"].collapse.points == 0) == immune
    assert (hit.creatures["guard"].state == "standing") == immune
    assert immune or part(after(hit, Repair(["it"]))) == part(scene)


@each(BODIES)
def test_a_hit_hurts_it_and_healing_helps(kind):
    scene = scene_with(kind)
    hit = after(scene, Attack("it", damage="9"))
    assert hit.creatures["it"].health != "unhurt"
    assert part(hit).sheet(scene.rules).figures() != part(scene).sheet(scene.rules).figures()
    assert part(after(hit, Heal(["it"], "99"))) == part(scene)


@each(BODIES)
def test_the_gm_can_call_it_dead(kind):
    assert after(scene_with(kind), Set(["it"], {"state": "dead"})).creatures["it"].state == "dead"


@each(STRENGTHS + BODIES)
def test_the_library_exports_it(kind):
    assert kind.__name__ in kinds.__all__


@each(STRENGTHS)
def test_it_burns_until_put_out_or_says_that_it_cannot(kind):
    scene = scene_with(kind)
    if not part(scene).flammability(scene.rules):
        with pytest.raises(Refused, match="it cannot burn"):
            after(scene, Ignite(["it"]))
        return
    lit = after(scene, Ignite(["it"]))
    assert (
        after(lit, Next(str(part(scene).burns_every(scene.rules) - 1))).structures["it"].stage
        == "undamaged"
    )
    assert (
        after(lit, Next(str(part(scene).burns_every(scene.rules)))).structures["it"].stage
        != "undamaged"
    )
    burnt = after(lit, Next("1 day", through=True)).structures["it"]
    assert (burnt.stage, burnt.burning) == ("razed", False)
    assert part(after(after(lit, Extinguish(["it"])), Next("1 day"))) == part(scene)


@each(STRENGTHS + BODIES)
@pytest.mark.parametrize("area", [None, "5 ft radius"])
def test_its_odds_are_those_of_play_and_of_simulation(kind, area):
    scene = scene_with(kind)
    damage = "d4*6 slashing plus d2*4 fire"
    action = read(Attack, {"attack": "it", "demolition": 20, "damage": damage, "area": area})
    exact, played = flat(attack_odds(scene, action, Method(exact=True))), every_play(scene, action)
    assert exact == {key: played[key] for key in exact}
    assert any(name == "it" for name, _ in exact)
    sampled = flat(simulate(scene, action, method=Method(trials=400, seed=1), workers=1))
    assert sampled == pytest.approx({key: exact[key] for key in sampled}, abs=0.1)


@each(STRENGTHS + BODIES)
def test_it_is_told_saved_undone_and_exported(kind, tmp_path):
    with Table.new(tmp_path / "a.petard", scene_with(kind)) as table:
        start = table.scene
        result = table.do(Attack("it", demolition=20, damage="9"), seed=1)
        assert any("It" in line.text for line in result.lines[1:])
        for name in "a.toml", "a.dd2vtt", "a.png", "a.md":
            export(table, tmp_path / name)
        with Table(table.path) as again, Table.new(tmp_path / "b", tmp_path / "a.toml") as copy:
            assert part(again.scene) == part(copy.scene) == part(result.scene)
        assert table.undo().scene == start


@each(STRENGTHS + BODIES)
def test_every_front_end_shows_it(kind, petard):
    scene = after(scene_with(kind), Attack("it", demolition=20, damage="9"))
    sheet = part(scene).sheet(scene.rules)
    Table.new("t", scene).close()
    assert sheet.summary in petard("show t")
    assert set(kind.example) <= set(petard.json("show t it")["it"])
    card = card_of(scene, noun(kind), "it")
    page = html("inspect", scene=scene, kind=noun(kind), name="it", word="it", view=card, offers=[])
    assert sheet.gauge.figure in page if sheet.gauge else sheet.summary in page.lower()
    assert kind in STRENGTHS or players_view(scene).creatures["it"].sheet == sheet


@each(STRENGTHS + BODIES)
def test_the_forms_make_it_and_overrule_it(kind):
    scene = scene_with(kind)
    offered = {
        control.name.split(".")[1]
        for control in forms.create_controls(scene, noun(kind))[0][kind.label]
    }
    assert set(kind.example) <= offered
    assert set(kind.example) <= {
        c.name.split(".")[1] for c in forms.overrule_controls(scene, noun(kind), "it")
    }
    assert part(after(scene, Set(["it"], kind.example))) == part(scene)


def test_every_event_has_its_narration():
    code = """if True:
        import petard.table
        from petard.narration.lines import tell
        from petard.scene.events import Event
        print(*(each.__name__ for each in Event.__subclasses__() if each not in tell.registry))
    """
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ran.stdout.split() == []
