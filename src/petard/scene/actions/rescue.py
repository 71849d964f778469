"""Actions after a collapse: standing up, freeing, escaping, digging and shoring."""

from typing import Annotated

from msgspec import Meta

from petard.parsing.loose import Many, default
from petard.parsing.messages import Key, Use
from petard.parsing.refusals import Refused, at
from petard.parsing.values import Amount, Name, about, read
from petard.parsing.words import listed, match, quoted
from petard.rules import collapse
from petard.scene.actions.base import (
    Action,
    Creatures,
    OneCreature,
    OneZone,
    Through,
    Unable,
    for_each,
    refusals_about,
)
from petard.scene.actions.zones import check_standing
from petard.scene.events import LaborPooled, Stood, TriedToEscape, TriedToFree, Worked
from petard.scene.play import Play
from petard.scene.resolution.clock import advance, buried_in
from petard.scene.scene import Scene
from petard.scene.things import Creature


class Stand(Action, frozen=True):
    """Stand up after being knocked down.

    Example: odo
    """

    arguments = ("creatures",)
    creatures: Creatures

    def run(self, play: Play) -> None:
        def stand(name: str) -> None:
            creature = _able_creature(play.scene, name)
            with refusals_about(name):
                play.change("creatures", name, plight=collapse.stand(creature.plight))
            play.tell(Stood(name))

        for_each(play, self.creatures, stand)


class Free(Action, frozen=True):
    """Roll d20 on STR to free someone who is pinned. They can try once a minute, an ally at will.

    Example: odo --by ilse
    """

    arguments = ("creature",)
    creature: OneCreature
    by: Annotated[Name | None, about("An ally in the same zone", names="helper")] = None

    def run(self, play: Play) -> None:
        scene = play.scene
        name = scene.name(self.creature, "creature")
        doer = scene.name(self.by, "creature") if self.by else name
        pinned, ally = scene.creatures[name], doer if doer != name else None
        strength = (_unhindered_creature if ally else _able_creature)(scene, doer).str_score(
            play.rules.collapse
        )
        if scene.creatures[doer].zone != pinned.zone:
            raise Refused(f"{doer} must be in the same zone as {name}. Move them there first.")
        with refusals_about(name):
            collapse.check_pinned(pinned.plight, scene.round, bool(ally))
        plight, save = collapse.free(
            pinned.plight, strength, scene.round, bool(ally), play.dice(doer), play.rules.collapse
        )
        play.change("creatures", name, plight=plight)
        play.tell(TriedToFree(name, ally, save))


class Escape(Action, frozen=True):
    """Try to get out from under the rubble, at 10 fatigue. All who try share the one minute.

    Example: odo
    """

    arguments = ("creatures",)
    creatures: Creatures
    wait: Annotated[bool, about("Let the minute pass on the clock")] = True
    through: Through = False

    def run(self, play: Play) -> None:
        rules = play.rules.collapse

        def escape(name: str) -> None:
            creature = _able_creature(play.scene, name)
            weight = play.scene.collapse_around(creature).weight
            with refusals_about(name):
                collapse.check_escape(creature.plight, weight, rules)
            strength, dice = creature.str_score(rules), play.dice(name)
            plight, save = collapse.escape(creature.plight, strength, weight, dice, rules)
            play.change("creatures", name, plight=plight)
            play.tell(TriedToEscape(name, save, plight))

        for_each(play, self.creatures, escape)
        if self.wait:
            advance(play, play.rules.collapse.minute, self.through)


class _Labor(Action, frozen=True):
    arguments = ("zone", "workers")
    zone: OneZone
    workers: Annotated[
        Many[Name],
        about("Who works; odo:d8 picks a die, or they use their best", names="helper"),
    ] = default(())
    points: Annotated[Amount | None, about("Labor to add, with or without rolls")] = None
    hours: Annotated[
        int, Meta(ge=1, le=1000), about("Hourly rolls to make, unless the work is done sooner")
    ] = 1
    through: Through = False

    def work(self, play: Play, zone: str) -> None:
        """Roll once at the start, and then each time an hour has passed."""
        crew = dict(pair for word in self.workers for pair in _crew(play.scene, word))
        if not crew and self.points is None:
            raise Refused("name who works, or give ", Key("points"), ".")
        failed = play.scene.zones[zone].collapse.failed
        for _ in range(self.hours):
            wait = play.scene.zones[zone].collapse.labor_due - play.scene.round
            if wait > 0 and not advance(play, wait, self.through):
                return
            zone_state = play.scene.zones[zone].collapse
            if zone_state.failed != failed or self._roll(play, zone, crew):
                return

    def _roll(self, play: Play, zone: str, crew: dict[str, int]) -> bool:
        """Roll one hour's labor, and return whether the work is done."""
        rules, now, labor = play.rules.collapse, play.scene.round, self.points or 0
        for name, die in crew.items():
            worker = play.scene.creatures[name]
            if not worker.hindered:
                strength = worker.str_score(rules)
                plight, roll, score = collapse.work(worker.plight, strength, die, play.dice(name))
                play.change("creatures", name, plight=plight)
                play.tell(Worked(name, roll, strength, score, plight.exhaustion))
                labor += score
        before = play.scene.zones[zone].collapse
        after = collapse.add_labor(before, labor, now, rules)
        play.change("zones", zone, collapse=after)
        done = collapse.labor_done(after, rules)
        freed = buried_in(play, zone) if done and after.failed else ()
        for name in freed:
            play.change(
                "creatures", name, plight=collapse.unearth(play.scene.creatures[name].plight)
            )
        goal = collapse.labor_goal(after, rules)
        play.tell(LaborPooled(zone, now, labor, goal, before, after, freed))
        return done


class Dig(_Labor, frozen=True):
    """Dig out a failed zone by General Labor: one roll now, then one each hour on the clock.

    Naming someone who is buried digs out their zone. For a zone that is cut off, it digs out the
    rubble that is in the way.

    Example: hall odo:d8 trooper --hours 8
    """

    def run(self, play: Play) -> None:
        zone = _burial_place(play.scene, self.zone) or play.scene.name(self.zone, "zone")
        zone, *others = play.scene.zones[zone].cut_off or [zone]
        if others:
            ways = listed([zone, *others], "or")
            raise Refused(f"{self.zone} still stands. To open a way to it, dig out {ways}.")
        zone_state = play.scene.zones[zone].collapse
        if not zone_state.failed:
            raise Refused(
                f"{zone} has not failed. To take collapse points off it, use ", Use("shore"), "."
            )
        if collapse.labor_done(zone_state, play.rules.collapse) and not buried_in(play, zone):
            raise Refused(f"{zone} is already dug out.")
        self.work(play, zone)


class Shore(_Labor, frozen=True):
    """Take collapse points off a zone by General Labor: one roll now, then one each hour.

    Example: gatehouse odo --hours 4
    """

    def run(self, play: Play) -> None:
        zone = play.scene.name(self.zone, "zone")
        check_standing(play.scene, zone)
        if not play.scene.zones[zone].collapse.points:
            raise Refused(f"{zone} has no collapse points.")
        self.work(play, zone)


def _burial_place(scene: Scene, word: str) -> str | None:
    """Return the zone of the buried creature that a word names, if it names one."""
    name = None if match(word, scene.zones) else match(word, scene.creatures)
    return scene.creatures[name].zone if name and scene.creatures[name].plight.buried else None


def _crew(scene: Scene, word: str) -> list[tuple[str, int]]:
    """Return each worker that a word such as "odo:d8" names, with the size of their die."""
    die = None
    if ":" in word and not match(word, scene.creatures):
        with at(quoted(word)):
            word, _, size = word.rpartition(":")
            die = read(collapse.LaborDie, size)
    names = scene.names([word], "creature")
    # Members of a group who cannot work are skipped. If no one can, that is refused below.
    able = [name for name in names if not scene.creatures[name].hindered] or names
    return [
        (
            name,
            die
            or collapse.best_die(_unhindered_creature(scene, name).str_score(scene.rules.collapse)),
        )
        for name in able
    ]


def _able_creature(scene: Scene, name: str) -> Creature:
    creature = scene.creatures[name]
    if creature.victim != "able":
        what = "a vehicle" if creature.victim == "vehicle" else creature.state
        raise Unable(f"{name} is {what}, and cannot do that.")
    return creature


def _unhindered_creature(scene: Scene, name: str) -> Creature:
    creature = _able_creature(scene, name)
    if creature.hindered:
        raise Refused(f"{name} is {listed(creature.conditions)}, and cannot help.")
    return creature
