"""Single rulings that need no scene. Each is one command, and one question for the odds."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from petard.dice import Dice, Notation
from petard.parsing.loose import Loose, default
from petard.parsing.messages import Key, Use
from petard.parsing.refusals import Refused, at
from petard.parsing.values import Amount, Bonus, Name, Text, about, checked, read
from petard.parsing.words import find, quoted
from petard.rules import collapse, resistance, ruin, stress
from petard.rules.common import DamageType
from petard.rules.damage_text import DamageText
from petard.rules.stress.character import Boxes, Character, CountdownDie, Score, Threshold
from petard.rules.stress.tables import Marks
from petard.scene import events as scene_events
from petard.scene.attacks import Attack
from petard.scene.kinds.potentials import Wounded
from petard.scene.kinds.section import HazardLoomed, SectionHit
from petard.scene.resolution.countdown import VolatilityDice, roll_test
from petard.scene.resolution.damage import bonus_of, maxima, roll_damage
from petard.scene.resolution.giving_way import points_added
from petard.scene.rules import RULES, Rules
from petard.scene.things import Stat

Hits = Annotated[int, Meta(ge=1, le=10_000), about("How many times the attack lands")]
LONGEST_COUNTDOWN = 10_000
CHARACTER = "the character"


def _without_tier(text: str) -> str:
    damage = resistance.DamageDice.parse(text)
    if damage.tier != "T":
        raise Refused("give damage with no tier here. To convert it, use ", Use("penetrate"), ".")
    return damage.dice


class Ruled(Struct, frozen=True):
    """A ruling's `answer`, by the keys that `--json` prints, and the events that led to it."""

    answer: dict[str, Any]
    events: list[scene_events.Event]


class Ruling(Struct, frozen=True, tag_field="ruling", tag=str.lower):
    """A subclass's docstring is its command's help."""

    arguments: ClassVar[tuple[str, ...]] = ()
    """The fields that the command takes by position."""

    def play(self, dice: Dice, rules: Rules = RULES) -> Ruled:
        """Roll the dice that the ruling needs, and return its result."""
        raise NotImplementedError


class Roll(Ruling, frozen=True):
    """Roll dice, showing every face.

    Example: "4d6kh3+2"
    """

    arguments = ("expression",)
    expression: Annotated[Notation, about("Dice, such as 4d6kh3+2", words=True)]

    def play(self, dice: Dice, rules: Rules = RULES) -> Ruled:
        roll = dice.roll(self.expression, "the roll")
        return Ruled({"total": roll.total}, [scene_events.Rolled("", roll)])


class Demolish(Ruling, frozen=True):
    """Make a Demolition check against structures, outermost first.

    Each structure is a material or a Durability, then any of a structure's keys.

    Example: "brick ruin=4" 30 --bonus 30
    """

    arguments = ("structures",)
    structures: Annotated[
        Loose[tuple[Text, ...], Sequence[str | int]],
        Meta(min_length=1, max_length=100),
        about('Such as "brick ruin=4" or 30'),
    ]
    bonus: Annotated[Bonus, about("Demolition bonus")]
    type: Annotated[DamageType | None, about("Type of damage", names="type")] = None
    spill: Annotated[bool, about("Left-over Ruin passes on")] = True
    hits: Hits = 1

    @property
    def attack(self) -> ruin.Demolition:
        return ruin.Demolition(self.bonus, self.type, self.spill)

    def sections(self, rules: Rules = RULES) -> list[ruin.Section]:
        """Return the structures as Ruin's sections, outermost first."""
        return [_section(text, rules.ruin) for text in self.structures]

    def play(self, dice: Dice, rules: Rules = RULES) -> Ruled:
        sections = self.sections(rules)
        names = section_names(sections)
        events: list[scene_events.Event] = []
        for number in range(self.hits):
            events += _hit_heading(number, self.hits)
            hits = ruin.hits_on(sections, self.attack, dice, rules.ruin)
            harmed = [names[place] for place, hit in hits.items() if hit.after != hit.before]
            for index, (place, hit) in enumerate(hits.items()):
                sections[place] = hit.after
                events.append(SectionHit(names[place], hit, tuple(harmed[index + 1 :][:1])))
                if hazard := ruin.hazard(hit.before, hit.after, rules.ruin):
                    events.append(HazardLoomed(names[place], hit.after.stage, hazard))
            if not hits:
                events.append(scene_events.Unharmed(names[-1], "gone"))
                break
        return Ruled({"structures": [{"ruin": s.ruin, "stage": s.stage} for s in sections]}, events)


class Penetrate(Ruling, frozen=True):
    """Pass damage through layers of Structural Resistance, outermost first.

    Example: "10 LSD" "5 LSR" "20 TSR" --hits 2
    """

    arguments = ("damage", "layers")
    damage: Annotated[Loose[resistance.DamageDice, str], about('Such as "10 LSD" or "6d10 MSD"')]
    layers: Annotated[
        Loose[tuple[resistance.Layer, ...], Sequence[resistance.Layer | str]],
        Meta(min_length=1, max_length=100),
        about('Outermost first, such as "5 LSR"'),
    ]
    hits: Hits = 1

    @property
    def attack(self) -> Attack:
        return Attack(damage=self.damage)

    def play(self, dice: Dice, rules: Rules = RULES) -> Ruled:
        layers, names = self.layers, position_names(["layer"] * len(self.layers))
        events: list[scene_events.Event] = []
        for number in range(self.hits):
            _, rolled = roll_damage(self.attack, dice)
            hits = resistance.penetrate(layers, rolled.damage, rules.resistance)
            layers = tuple(hit.after for hit in hits)
            events += [*_hit_heading(number, self.hits), rolled]
            events += [
                scene_events.LayerHit(name, hit)
                for name, hit in zip(names, hits, strict=True)
                if hit.arrived.points
            ]
        return Ruled({"layers": [{"left": layer.left} for layer in layers]}, events)


class Wound(Ruling, frozen=True):
    """Turn damage into Stress, Fallout and Marks on one track.

    Example: 2d6 --score 5 --stress 3 --crit
    """

    arguments = ("damage",)
    damage: Annotated[str, checked(_without_tier), about("The base dice, or a number")]
    score: Annotated[Score, about("The Potential's score, which is the size of its track")]
    stress: Annotated[Boxes, about("Stress already on the track")] = 0
    spent: Annotated[Boxes, about("Resistance already spent")] = 0
    marks: Annotated[Marks, about("Marks already taken")] = 0
    threshold: Annotated[Threshold, about("The Marks that incapacitate")] = 4
    proof: Annotated[bool, about("A Proof matches the hit")] = False
    bane: Annotated[bool, about("A Bane matches the hit")] = False
    crit: Annotated[bool, about("The base dice are critical")] = False
    extra: Annotated[DamageText | None, about("Added damage, which never explodes")] = None
    hits: Hits = 1

    @property
    def attack(self) -> Attack:
        return Attack(damage=resistance.DamageDice(self.damage), extra=self.extra)

    def character(self, rules: Rules = RULES) -> Character:
        """Return the character, with the track in question as their Nerve."""
        character = Character(
            {"nerve": self.score},
            {"nerve": self.stress},
            {"nerve": self.spent},
            self.threshold,
            proof=(stress.Proof("physical"),) * self.proof,
            bane=("physical",) * self.bane,
        )
        character.check_tracks()
        if self.marks > self.threshold:
            raise Refused(
                f"Marks stop at the threshold of {self.threshold}. Raise ", Key("threshold"), "."
            )
        return stress.set_marks(character, self.marks, rules=rules.stress)

    def play(self, dice: Dice, rules: Rules = RULES) -> Ruled:
        character = self.character(rules)
        events: list[scene_events.Event] = []
        for number in range(self.hits):
            _, rolled = roll_damage(self.attack, dice, self.crit)
            explosions = stress.critical(maxima(rolled) if self.crit else (), dice, rules.stress)
            bonus = bonus_of(explosions)
            wound = stress.wound(character, rolled.damage.points, bonus=bonus, rules=rules.stress)
            character = wound.after
            events += [*_hit_heading(number, self.hits), rolled]
            events += [scene_events.DiceExploded("", explosions)] * self.crit
            events.append(Wounded("", wound))
        answer = {
            "damage": wound.damage,
            "stress_dealt": wound.stress,
            "track": wound.strain.after.stress,
            "fallout": wound.strain.fallout,
            "marks": character.marks,
            "incapacitated": character.incapacitated,
            "countdown_die": character.countdown.die if character.countdown else None,
        }
        return Ruled(answer, events)


class Dying(Ruling, frozen=True):
    """Make Tests for a dying character until Hope or Dread decides.

    Example: --score 6 --die 6
    """

    score: Annotated[Score, about("The score that is Tested")]
    die: Annotated[CountdownDie, about("The countdown die")]
    spent: Annotated[Boxes, about("Resistance spent on that track")] = 0
    volatility: VolatilityDice = default(None)
    stress: Annotated[Boxes, about("Stress on that track, which Volatility must beat")] = 0

    def character(self) -> Character:
        """Return the dying character, with the track in question as their Nerve."""
        character = Character({"nerve": self.score}, {"nerve": self.stress}, {"nerve": self.spent})
        character.check_tracks()
        return stress.start_countdown(character, self.die)

    def play(self, dice: Dice, rules: Rules = RULES) -> Ruled:
        character = self.character()
        events: list[scene_events.Event] = []
        while character.countdown:
            if len(events) == LONGEST_COUNTDOWN:
                raise Refused("with these counters the countdown never ends.")
            character, tested = roll_test(
                "", character, "nerve", None, dice, rules.stress, self.volatility
            )
            events.append(tested)
        return Ruled({"stabilized": character.state == "stabilized", "tests": len(events)}, events)


class Collapse(Ruling, frozen=True):
    """Play out a zone's collapse for one character who stays in it.

    Example: --points 30 --weight heavy --dex 7
    """

    points: Annotated[Amount, about("Collapse points")]
    weight: Annotated[Name, about("Light, medium, heavy or massive", names="weight")] = "medium"
    dex: Annotated[Stat | None, about("The character's DEX; 7 is ordinary")] = None
    rounds: Annotated[
        Annotated[int, Meta(ge=1, le=10_000)] | None, about("Stop after this many rounds")
    ] = None

    def zone(self, rules: Rules = RULES) -> collapse.Zone:
        """Return the zone before its points are added."""
        return collapse.Zone(find(self.weight, rules.collapse.weights, "weight"))

    def dex_score(self, rules: Rules = RULES) -> int:
        """Return the character's DEX on Collapse's own scale."""
        if self.dex is None:
            return collapse.ORDINARY_DEX
        return collapse.to_collapse_scale(self.dex, rules.collapse)

    def play(self, dice: Dice, rules: Rules = RULES) -> Ruled:
        name, tables, undamaged = "the zone", rules.collapse, self.zone(rules)
        zone = collapse.add_points(undamaged, self.points, 0, dice, tables)
        events: list[scene_events.Event] = [
            points_added(name, self.points, undamaged, zone, tables)
        ]
        plight, damage, now = collapse.Plight(), 0, 0
        while not zone.failed and zone.due is not None and zone.due <= (self.rounds or 10_000):
            now = zone.due
            turn = dice.in_round(now).of(CHARACTER)
            zone, fall = collapse.start_round(zone, now, turn, tables)
            if fall:
                dex = self.dex_score(rules)
                debris = collapse.fall_on(fall, "able", dex, zone.weight, turn, tables)
                plight, damage = collapse.after_fall(plight, debris, "able"), damage + debris.damage
                events += [
                    scene_events.ZoneFell(name, fall, now),
                    scene_events.DebrisFell(CHARACTER, debris, "able"),
                ]
        if not zone.failed:
            events.append(scene_events.StillStanding(name, self.rounds if zone.due else None))
        answer = {
            "degree": zone.degree,
            "failed_in_round": now if zone.failed else None,
            "damage": damage,
            "pinned": plight.pinned,
            "buried": plight.buried,
        }
        return Ruled(answer, events)


RULINGS: dict[str, type[Ruling]] = {
    kind.__name__.lower(): kind for kind in (Roll, Demolish, Penetrate, Wound, Dying, Collapse)
}


def _hit_heading(number: int, hits: int) -> list[scene_events.Event]:
    return [scene_events.HitBegun("", number + 1)] if hits > 1 else []


def section_names(sections: list[ruin.Section]) -> list[str]:
    """Return a name for each section in a row, from its material."""
    return position_names([each.material or "structure" for each in sections])


def position_names(nouns: list[str]) -> list[str]:
    """Return a distinct name for each thing in a row, outermost first.

    >>> position_names(["layer", "layer"]), position_names(["oak", "brick"])
    (['outer layer', 'inner layer'], ['oak', 'brick'])
    """
    if len(set(nouns)) == len(nouns) and (len(nouns) == 1 or "structure" not in nouns):
        return nouns
    if len(nouns) > 3:
        return [f"{noun} {place}" for place, noun in enumerate(nouns, 1)]
    places = ["outer", *["middle"] * (len(nouns) - 2), "inner"]
    return [f"{place} {noun}" for place, noun in zip(places, nouns, strict=True)]


def _section(text: str, rules: ruin.Rules) -> ruin.Section:
    first, *pairs = re.split(r"[\s,]*\b(\w+)\s*=\s*", text)
    with at(quoted(text)):
        entry = dict(zip(pairs[::2], pairs[1::2], strict=True))
        if first:
            entry["durability" if first.lstrip("+-−").isdecimal() else "material"] = first
        section: ruin.Section = read(ruin.Section, entry)
        section.made_of(rules)
    return section
