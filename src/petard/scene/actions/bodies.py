"""Actions on creatures' bodies: healing, Conditions, Marks, the countdown, rest and Scars."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import astuple, replace

from petard.dice import Notation
from petard.parsing.loose import Loose, Many, default
from petard.parsing.messages import Key, Use
from petard.parsing.refusals import Refused
from petard.parsing.values import Text, about, read
from petard.parsing.words import listed, match, quoted, sample
from petard.rules import collapse, stress
from petard.rules.stress import Potential
from petard.scene.actions.base import (
    Action,
    Creatures,
    OneCreature,
    Unable,
    for_each,
    refusals_about,
)
from petard.scene.actions.editing import overrule
from petard.scene.events import ConditionChanged, Healed, NoEffect, Refreshed
from petard.scene.kinds.potentials import CharacterChanged
from petard.scene.play import Play
from petard.scene.resolution.countdown import VolatilityDice, roll_test
from petard.scene.things import PARTY, ConditionName, Status

_BEFORE_REST = {
    "dead": "",
    "dying": " until stabilized",
    "buried": " until dug out",
    "pinned": " until pulled free",
}


class Heal(Action, frozen=True):
    """Heal hit points, damage, or Stress. Each 5 of healing clears 1 Stress from one track.

    Example: ilse 2d8 --potential nerve
    """

    arguments = ("creatures", "amount")
    creatures: Creatures
    amount: Annotated[Loose[Notation, int], about("A number or dice")]
    potential: Annotated[Potential | None, about("The track; by default the fullest")] = None

    def run(self, play: Play) -> None:
        # A wrong name is refused before any dice are asked for.
        names = play.scene.names(self.creatures, "creature")
        roll = play.dice().roll(self.amount, "healing")
        if roll.total < 0 and not roll.throws:
            raise Refused(
                "healing cannot be negative. To deal damage, use ",
                Use("attack", Key("damage")),
                ".",
            )

        def heal(name: str) -> None:
            body = play.scene.creatures[name].body
            if body.condition == "dead":
                raise Unable(
                    f"{name} is dead. To overrule that, use: ",
                    Use("set", Key("values.state", "standing")),
                )
            body, healing = body.healed(max(0, roll.total), self.potential)
            play.change("creatures", name, body=body)
            play.tell(Healed(name, roll, healing.measure, healing.before, healing.after))

        for_each(play, self.creatures, heal)
        if self.potential and not any(play.scene.creatures[n].body.has_potentials for n in names):
            play.tell(NoEffect("potential"))


class Condition(Action, frozen=True):
    """Put a Condition on a creature, where the players see it. What it does is your call.

    Example: ilse frightened
    """

    arguments = ("creatures", "condition")
    creatures: Creatures
    condition: Annotated[ConditionName, about("Any word or phrase, such as frightened")]
    remove: Annotated[bool, about("Take it off instead")] = False

    def run(self, play: Play) -> None:
        def change(name: str) -> None:
            conditions = play.scene.creatures[name].status.conditions
            known = match(self.condition, conditions)
            if known and not self.remove:
                raise Unable(f"{name} has {quoted(known)} already.")
            if self.remove and not known:
                has = listed(map(quoted, conditions)) or "none"
                raise Unable(f"{name} has no Condition {quoted(self.condition)}. It has {has}.")
            after = (
                [each for each in conditions if each != known]
                if known
                else [*conditions, self.condition]
            )
            play.change("creatures", name, status=read(Status, {"conditions": after}))
            play.tell(ConditionChanged(name, known or self.condition, not known))

        for_each(play, self.creatures, change)


class Down(Action, frozen=True):
    """Rule that injuries have put a creature out of the fight, or that they have not.

    Example: odo
    """

    arguments = ("creatures",)
    creatures: Creatures
    fights_on: Annotated[
        bool, about("Keep it fighting; you are asked again at its next injury")
    ] = False

    def run(self, play: Play) -> None:
        def rule(name: str) -> None:
            body = play.scene.creatures[name].body
            if not isinstance(body, collapse.Injurable):
                raise Unable(f"{name} has no injuries. Its own rules say when it is down.")
            if body.state == "dead" or (body.state == "down" and not self.fights_on):
                raise Unable(f"{name} is {body.state} already.")
            up = {"state": "standing", "withstood": body.degrees}
            overrule(play, "creature", name, up if self.fights_on else {"state": "down"})

        for_each(play, self.creatures, rule)


class Marks(Action, frozen=True):
    """Give Marks, or restore them with a negative number. Restoring one saves the dying.

    Example: ilse +1
    """

    arguments = ("creature", "change")
    creature: OneCreature
    change: Annotated[int, Meta(ge=-100, le=100), about("Marks to give, or to restore if negative")]

    def run(self, play: Play) -> None:
        def mark(name: str) -> None:
            body, hero = _character(play, name)[1], play.scene.creatures[name].hero
            after = stress.set_marks(body, body.marks + self.change, hero, rules=play.rules.stress)
            _change_character(play, name, "marks", after)

        for_each(play, [self.creature], mark)


class Spend(Action, frozen=True):
    """Spend Resistance, which fills boxes of a track until a long rest.

    Example: ilse heart
    """

    arguments = ("creature", "potential")
    creature: OneCreature
    potential: Annotated[Potential, about("The track")]
    amount: Annotated[int, Meta(ge=1, le=19), about("Resistance to spend")] = 1

    def run(self, play: Play) -> None:
        name, body = _character(play, self.creature)
        with refusals_about(name):
            _change_character(play, name, "spend", stress.spend(body, self.potential, self.amount))


class Countdown(Action, frozen=True):
    """Start a Hope and Dread countdown for someone who is down but not dying.

    Example: ilse --die 6
    """

    arguments = ("creature",)
    creature: OneCreature
    die: Annotated[stress.CountdownDie, about("The countdown die")] = 4

    def run(self, play: Play) -> None:
        name, body = _character(play, self.creature)
        if body.state in ("standing", "dying", "dead"):
            raise Refused(f"{name} is {body.state}. A countdown is for someone who is down.")
        _change_character(play, name, "countdown", stress.start_countdown(body, self.die))


class Test(Action, frozen=True):
    """Make a Test for a dying character, which moves Hope and Dread.

    Example: ilse --volatility 2d4
    """

    __test__ = False  # or pytest would collect it wherever it is imported

    arguments = ("creature",)
    creature: OneCreature
    potential: Annotated[Potential | None, about("By default the higher of Nerve and Heart")] = None
    result: Annotated[stress.Result | None, about("The result, if it was rolled at the table")] = (
        None
    )
    volatility: VolatilityDice = default(None)

    def run(self, play: Play) -> None:
        name, body = _character(play, self.creature)
        dice, rules = play.dice(name), play.rules.stress
        body, tested = roll_test(
            name, body, self.potential, self.result, dice, rules, self.volatility
        )
        play.change("creatures", name, body=body)
        play.tell(tested)
        if self.volatility and self.result:
            play.tell(NoEffect("volatility"))


class Rest(Action, frozen=True):
    """Take a long rest: tracks, fatigue and exhaustion clear, and Marks come off.

    Stabilized characters recover, and in D&D all hit points return. With no names, the whole party
    rests, except anyone who is dying, buried or pinned. The clock does not move.

    Example: ilse --marks 2
    """

    arguments = ("creatures",)
    creatures: Annotated[Many[Text], about("Who rests", names="creature")] = default(())
    marks: Annotated[int, Meta(ge=0, le=100), about("Marks to remove")] = 1

    def run(self, play: Play) -> None:
        names = self.creatures or _party_able_to_rest(play)

        def rest(name: str) -> None:
            creature = play.scene.creatures[name]
            if why := creature.kept_from_rest:
                raise Unable(f"{name} is {why}, and cannot rest{_BEFORE_REST[why]}.")
            if isinstance(body := creature.body, stress.Character):
                _change_character(
                    play, name, "rest", stress.long_rest(body, self.marks, creature.hero)
                )
            elif rested := body.rested(play.rules):
                play.change("creatures", name, body=rested[0])
                play.tell(Healed(name, None, *astuple(rested[1])))
            _clear_fatigue(play, name)

        for_each(play, names, rest)


class Scar(Action, frozen=True):
    """Take a Scar that is owed: a point moves between two Potentials.

    Example: ilse finesse nerve --reason "dulled to pain"
    """

    arguments = ("creature", "lost", "gained")
    creature: OneCreature
    lost: Annotated[Potential, about("The Potential that loses a point")]
    gained: Annotated[Potential, about("The Potential that gains it")]
    reason: Annotated[Text, about("Why, in the story")] = ""

    def run(self, play: Play) -> None:
        name, body = _character(play, self.creature)
        scar = stress.Scar(self.lost, self.gained, self.reason)
        with refusals_about(name):
            _change_character(play, name, "scar", stress.take_scar(body, scar))


def _party_able_to_rest(play: Play) -> list[str]:
    """Return the members of the party who can rest, and refuse if there are none."""
    party = {name: each.kept_from_rest for name, each in play.scene.creatures.items() if each.hero}
    if not party:
        raise Refused(
            "no one is in the party. Name who rests, or use ",
            Use("set", Key("values.side", PARTY)),
            ".",
        )
    if all(party.values()):
        reasons = sample([f"{name} is {why}" for name, why in party.items()], 6)
        raise Refused(f"no one in the party can rest: {reasons}.")
    return [name for name, why in party.items() if not why]


def _clear_fatigue(play: Play, name: str) -> None:
    """Clear the fatigue and exhaustion of someone who has rested."""
    creature = play.scene.creatures[name]
    plight = creature.plight
    if plight.fatigue or plight.exhaustion or not creature.body.has_potentials:
        play.change("creatures", name, plight=replace(plight, fatigue=0, exhaustion=0))
        play.tell(Refreshed(name, plight.fatigue, plight.exhaustion))


def _character(play: Play, word: str) -> tuple[str, stress.Character]:
    name = play.scene.name(word, "creature")
    body = play.scene.creatures[name].body
    if not isinstance(body, stress.Character):
        raise Refused(f"{name} has no Potentials, so the Stress rules do not apply.")
    return name, body


def _change_character(
    play: Play,
    name: str,
    by: Literal["marks", "rest", "spend", "countdown", "scar"],
    after: stress.Character,
) -> None:
    play.tell(CharacterChanged(name, by, _character(play, name)[1], after))
    play.change("creatures", name, body=after)
