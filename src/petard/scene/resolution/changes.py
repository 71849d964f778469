"""Giving structures their new strengths, and all that may follow from that."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from petard.scene.kinds import AnyStrength
from petard.scene.kinds.base import Strength
from petard.scene.play import Play
from petard.scene.relations import MEMBERS
from petard.scene.resolution.giving_way import Blast, GiveWay
from petard.scene.resolution.steps import CaughtFire, SetOff, Step
from petard.scene.rules import Rules

_NO_BLAST = Blast()


def change_structures(
    play: Play, strengths: Mapping[str, AnyStrength], blast: Blast = _NO_BLAST, fire: bool = False
) -> list[Step]:
    """Give some structures new strengths all at once, and return the steps that follow.

    `fire` is whether fire made the change.
    """
    steps: list[Step] = []
    gave_way, lit, set_off = {}, [], []
    for name, now in strengths.items():
        structure = play.scene.structures[name]
        if now == (was := structure.strength):
            continue
        play.change("structures", name, strength=now)
        times, caught = now.times_given_way - was.times_given_way, now.alight and not was.alight
        if times > 0 and structure.kind in MEMBERS:
            gave_way[name] = times
        if caught:
            lit.append(name)
        if structure.explodes and (times > 0 or caught or fire):
            set_off.append(name)
        elif structure.kind != "object" and not any(map(play.scene.can_collapse, structure.zones)):
            steps.append(WarnOfFall(name, was, now))
    if gave_way or blast.blows:
        steps.append(GiveWay(gave_way, blast))
    if set_off:
        steps.append(SetOff(tuple(set_off)))
    return [*steps, CaughtFire(tuple(lit))] if lit else steps


def can_catch(strength: Strength, rules: Rules) -> int:
    """Return a structure's chance in 6 of catching fire now, which is 0 if it is alight or gone."""
    return 0 if strength.alight or strength.times_given_way > 1 else strength.flammability(rules)


class WarnOfFall(Step, frozen=True):
    """Tell a structure's own game's warning of a fall. It is used where Collapse does not apply."""

    independent: ClassVar[bool] = True
    name: str
    before: Strength
    after: Strength

    def run(self, play: Play) -> Sequence[Step]:
        if hazard := self.after.hazard(self.name, self.before, play.rules):
            play.tell(hazard)
        return ()
