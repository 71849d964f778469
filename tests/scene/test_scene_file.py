import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from petard import Dice, Refused, build
from petard.actions import Attack, Drop, Marks, Next, Shake
from petard.formats import scene as scene_file
from petard.scene.document.entries import keys_of
from petard.scene.scene import KINDS
from petard.table.sources import load
from tests.playing import EXAMPLES, Game

CLEAN = """
[structures."Mur d'été"]
material = "soft wood"
zones = ["Salle"]
[zones.Salle]
[creatures."Éowyn"]
behind = "Mur d'été"
armor_range = [16, 28]
proof = ["fire"]
potentials = { nerve = 3 }
"""


def loaded(tmp_path, data):
    path = tmp_path / "scene.toml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return load(path, seed=1).scene


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("material", "Material").replace("soft wood", " Soft-Wood "),
        CLEAN.replace("armor_range = [16, 28]", '"Armor Range" = "16–28"').replace(
            "[creatures", "[CREATURES"
        ),
        CLEAN.replace('["fire"]', '"Fire"')
        .replace('["Salle"]', '"salle"')
        .replace("nerve = 3", 'Nerve = "3"'),
        CLEAN.replace('behind = "Mur d\'été"', 'behind = "mur-d\'ete"').replace("= 3", "= 3.0"),
    ],
)
def test_a_scene_as_people_save_and_type_it(tmp_path, variant):
    assert loaded(tmp_path, variant) == loaded(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[creature.a]\nhp = 1", 'unknown key "creature". Did you mean "creatures"'),
        (
            "creatures.a = { hp = 1, armour = [] }",
            'creatures.a: unknown key "armour". Did you mean "armor"',
        ),
        ("creatures.a.hp = -1", 'creatures.a: hp: "-1" is out of range. Use 0 to 1,000,000'),
        ("creatures.a.hp = 1e30", "out of range"),
        ("creatures.a.hp = nan", "expected a number"),
        ("creatures.a.hp = true", "expected a number"),
        ("creatures.a.hp = 1.5", "whole number"),
        ("creatures.a = { hp = 1, HP = 2 }", "hp is given twice"),
        ("creatures.a = { hp = 1, count = 0 }", "count"),
        ("creatures.a = { hp = 1, threshold = 2 }", "hp and threshold belong to different rules"),
        ("creatures.a.side = 'party'", "needs one of hp, potentials"),
        ("creatures.a = { hp = 1, side = 'pary' }", 'Did you mean "party"'),
        ("creatures.a.con = 5", "both con and wgt"),
        ("creatures.a.potentials.nerv = 3", 'Did you mean "nerve"'),
        ("creatures.a = { hp = 1, armor_range = [9, 2] }", "lower number first"),
        (
            "zones.hall = {}\ncreatures.a = { hp = 1, zone = 'hal' }",
            'zone: unknown zone "hal". Did you mean "hall"',
        ),
        ("zones.Hall = {}\nzones.hall = {}", "taken"),
        ("zones.a.weight = 'hevy'", 'Did you mean "heavy"'),
        ("structures.a = { durability = 5, ruin = 8 }", "Use 0 to 7"),
        ("structures.a = { durability = 5, behind = 'a' }", "in a circle: a behind a"),
        ("structures.a.material = 'stone'", "material: unknown material"),
        ("attacks.a.type = 'fire'", "a demolition bonus, damage or stress"),
        ("attacks.a = { damage = '2d6', area = 'big' }", "area: .* is not an area"),
        ("attacks.a.damage = '2d6r1'", "damage: .*bare r"),
        ("rules.collapse.weights.vast.debris = 'd4'", "weights: vast: burial is missing"),
        ("creatures = 5", "expected keys with values"),
        ("hp = = 3", "line 1"),
        ("title = 'é'".encode("utf-16"), "Save the scene file again as UTF-8"),
        ("title = 'é'".encode("cp1252"), "Save the scene file again as UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_file_and_key(tmp_path, text, message):
    with pytest.raises(Refused, match=rf"scene\.toml: .*{message}"):
        loaded(tmp_path, text)


def test_a_scene_in_play_survives_export_hidden_timing_and_all():
    game = Game().do(Shake(["hall"], "12")).do(Next("1 hour", through=True))
    game.do(Attack("laser-pistol", ["trooper"])).do(Marks("ilse", 3)).do(Shake(["gatehouse"], "30"))
    for scene in game.scene, game.do(Drop("gatehouse", whole=True)).scene:
        assert build(scene_file.parse(scene_file.dump(scene).encode())) == scene


VALUES = st.recursive(
    st.sampled_from(
        ["hall", "ilse", "castle", "2d6", "5 LSR", "none", "dying", "fire", "", "1,2", "a=b"]
    )
    | st.integers(-2, 60)
    | st.booleans()
    | st.floats()
    | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["nerve", "die", "x"]), inner)
    ),
    max_leaves=4,
)


@given(st.data())
def test_any_value_in_any_key_is_refused_or_survives_export(data):
    document = scene_file.read_file(EXAMPLES)
    kind = data.draw(st.sampled_from(KINDS))
    entry = data.draw(st.sampled_from(list(document[f"{kind}s"].values())))
    entry[data.draw(st.sampled_from(list(keys_of(kind))))] = data.draw(VALUES)
    try:
        scene = build(document, Dice.seeded(1))
    except Refused:
        return
    assert build(scene_file.parse(scene_file.dump(scene).encode())) == scene


@pytest.mark.parametrize(
    ("kind", "body", "pair"),
    [
        ("creature", "hp=9", "saves={ dex = 2, con = -1 }"),
        ("creature", "hp=9", 'resists=["fire", "cold"]'),
        ("creature", "hp=9", "conditions=['prone', 'on fire']"),
        ("creature", "hp=9", 'side="party"'),
        ("creature", "hp=9", 'attacks.spit={ damage = "1d6", area = "60 ft line, 10 ft wide" }'),
        ("creature", "hp=9", 'attacks={ bite = { damage = "1d6", type = "acid" } }'),
        ("creature", "threshold=3", "potentials={ nerve = 3 }"),
        ("zone", "height=5", 'above=["taproom"]'),
        ("attack", "damage=2d6", 'save="dex 15"'),
    ],
)
def test_a_value_typed_as_a_scene_file_has_it_means_the_same(petard, tmp_path, kind, body, pair):
    inn = "[zones.taproom]\n"
    key, value = body.split("=")
    (tmp_path / "inn.toml").write_text(inn)
    (tmp_path / "file.toml").write_text(f'{inn}[{kind}s.it]\n{key} = "{value}"\n{pair}')
    petard("new file.petard --from file.toml")
    for name in "created", "set":
        petard(f"new {name}.petard --from inn.toml")
    petard(["create", "created.petard", kind, "it", body, pair])
    petard(["create", "set.petard", kind, "it", body])
    petard(["set", "set.petard", "it", pair])
    shown = [petard(f"show {name}.petard it") for name in ("file", "created", "set")]
    assert shown[1:] == [shown[0]] * 2


def test_placing_a_wall_by_its_keys_points_to_draw(petard):
    petard("new t.petard")
    petard("create t.petard structure pier hp=9")
    assert "draw it again" in petard.refusal('set t.petard pier "line=0,0 5,0"')
    advice = "at only goes with kind=object. To put anything else on the map, use draw."
    assert advice in petard.refusal("create t.petard structure post hp=9 kind=support at=5,5")
