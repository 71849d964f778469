"""What each audience is told of fires, falls, explosions, riders and support."""

import pytest
from msgspec import to_builtins

from petard import Table, build, demo
from petard.actions import Attack, Drop, Hide, Ignite, Move, Reveal, Ruin, Set
from petard.render import pictures
from petard.render.board import TokenSpot, arrange_tokens
from petard.render.from_scene import board_of
from petard.scene.relations import Relations
from petard.scene.storeys import on_storey
from petard.table import gm_view, players_view
from petard.views.bearing import bearing_of, in_words
from petard.web.screens.players_screen import PlayersScreen

INN = {
    "attacks": {"powder": {"damage": "1", "area": "5 ft radius"}},
    "zones": {"hall": {}, "loft": {"above": ["hall"]}, "vault": {}},
    "structures": {
        "post": {"kind": "support", "material": "oak", "zones": ["hall"]},
        "door": {"kind": "door", "material": "oak", "zones": ["hall", "vault"]},
        "keg": {"kind": "object", "material": "pine", "zones": ["vault"], "explodes": "powder"},
    },
    "creatures": {
        "ilse": {"side": "party", "hp": 500, "zone": "loft"},
        "odo": {"side": "party", "hp": 500, "zone": "vault"},
        "mule": {"hp": 500, "zone": "vault"},
    },
}


@pytest.fixture
def inn(tmp_path):
    with Table.new(tmp_path / "inn.petard", build(INN), seed=1) as table:
        yield table


@pytest.fixture
def tower(tmp_path):
    with Table.new(tmp_path / "tower.petard", demo.scene("tower"), seed=1) as table:
        yield table


def told(table):
    return table.news()[-1].lines


def test_support_is_told_in_figures_and_in_words(inn):
    inn.do(Ruin(["post"], 7))
    hall = gm_view(inn.scene)["zones"]["hall"]
    # One post, and the four walls that a room with no map is taken to have.
    assert (hall["held_up_by"], hall["support_left"], hall["bears"]) == (["post"], 0.8, ["loft"])
    assert list(in_words(inn.scene, bearing_of(inn.scene, "hall", Relations(inn.scene)))) == [
        "It is held up by post and 4 walls that are not listed, and has 80% of its support left.",
        "Of those, post has given way.",
        "It bears loft.",
    ]


def test_the_players_hear_of_a_fall_and_of_being_cut_off(inn):
    inn.do(Drop("hall", whole=True))
    assert {"Ilse falls 10 ft.", "Vault is cut off by rubble."} <= set(told(inn))
    assert "air" not in str(to_builtins(players_view(inn.scene)))


def test_rubble_in_a_dark_room_is_not_told(inn):
    inn.do(Move("ilse", "vault"))
    inn.do(Hide(["hall"]))
    inn.do(Drop("hall", whole=True))
    assert inn.scene.zones["vault"].cut_off
    assert not players_view(inn.scene).zones["vault"].cut_off


@pytest.mark.parametrize("secret", [False, True])
def test_an_explosion_names_only_what_was_in_sight(inn, secret):
    inn.do(Set(["keg"], {"secret": secret}))
    inn.do(Ignite(["keg"]))
    assert [line for line in told(inn) if "Keg" in line] == ([] if secret else ["Keg explodes."])


def test_a_hidden_vehicle_is_not_named_by_its_rider(inn):
    inn.do(Move("odo", aboard="mule"))
    assert told(inn) == ["Odo: aboard."]
    assert players_view(inn.scene).creatures["odo"].aboard == "mule"
    inn.do(Hide(["mule"]))
    assert players_view(inn.scene).creatures["odo"].aboard is None


def test_a_roof_is_shown_to_the_players_once_it_is_damaged(inn):
    inn.do(Attack(targets=["ilse"], demolition=-100, overhead=True))
    assert "loft-roof" in inn.scene.structures
    assert "loft-roof" not in players_view(inn.scene).structures
    inn.do(Ruin(["loft-roof"], 1))
    assert players_view(inn.scene).structures["loft-roof"].roof


def test_secrets_of_a_building_change_nothing_on_the_players_screen(tower):
    screen = PlayersScreen(tower)
    before = screen.draw()
    tower.do(Set(["keg-2"], {"explodes": "none"}))
    tower.do(Ignite(["lookout"]))
    tower.do(Set(["guard-1"], {"hidden": True}))
    tower.do(Move("guard-1", aboard="wagon"))
    assert screen.draw() == before
    assert not [layer for layer in before if layer.endswith(("@1", "@2"))]


def test_a_room_on_fire_is_red_in_the_picture(tower):
    def redness():
        image = pictures.plan(board_of(on_storey(tower.scene, 0)))
        feet = image.width / 120
        red, green, _ = (
            image.crop([n * feet for n in (75, 25, 95, 45)]).resize((1, 1)).getpixel((0, 0))
        )
        return red / green

    before = redness()
    tower.do(Ignite(["toll-hall"]))
    assert redness() > 1.3 * before


@pytest.mark.parametrize("count", [1, 2, 5, 30])
def test_riders_hide_neither_each_other_nor_their_vehicle_s_middle(count):
    crew = {f"rider-{n}": TokenSpot((50, 50), 5, riding=True) for n in range(count)}
    placed = arrange_tokens(crew | {"cart": TokenSpot((50, 50), 10)})
    assert next(iter(placed)) == "cart"
    spots = [complex(*placed[name].at) for name in crew]
    face = 0.86 * placed["rider-0"].size
    assert all(abs(spot - (50 + 50j)) > face / 2 for spot in spots)
    assert all(abs(a - b) > face for a in spots for b in spots if a is not b)


@pytest.mark.parametrize("vehicle", ["tank", "coffin"])
def test_those_in_a_hidden_vehicle_are_seen_only_when_it_is(tmp_path, vehicle):
    scene = build(
        {
            "structures": {"coffin": {"kind": "object", "hp": 9, "secret": True}},
            "creatures": {
                "tank": {"hp": 90, "hidden": True},
                "lurker": {"hp": 9, "aboard": vehicle},
            },
        }
    )
    table = Table.new(tmp_path / "ambush.petard", scene)
    assert "lurker" not in str(players_view(table.scene)).lower()
    table.do(Reveal([vehicle]))
    assert "lurker" in str(players_view(table.scene))
    assert "Lurker comes into view." in [line for each in table.news() for line in each.lines]
    table.close()
