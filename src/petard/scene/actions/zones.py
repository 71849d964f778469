"""Actions that advance the clock, shake a zone or bring it down."""

from typing import Annotated

from petard.dice import Notation
from petard.parsing.loose import Loose
from petard.parsing.messages import Advice, Key, Use
from petard.parsing.refusals import Refused
from petard.parsing.values import Text, about
from petard.scene.actions.base import Action, OneZone, Several, Through
from petard.scene.duration import rounds_in
from petard.scene.events import Rolled
from petard.scene.play import Play
from petard.scene.resolution.clock import advance
from petard.scene.resolution.falling import DropDebris, Fail
from petard.scene.resolution.giving_way import AddPoints
from petard.scene.resolution.queue import resolve
from petard.scene.scene import Scene


class Next(Action, frozen=True):
    """Advance the clock: by a round, or by rounds, minutes, phases, hours or days.

    The wait is cut short if anything falls on someone, or burns them.

    Example: "1 minute"
    """

    arguments = ("duration",)
    duration: Annotated[Text, about('Such as "3 rounds" or "phase"', words=True)] = "1 round"
    through: Through = False

    def run(self, play: Play) -> None:
        advance(play, rounds_in(self.duration, play.scene.round, play.rules), self.through)


class Shake(Action, frozen=True):
    """Give zones collapse points, as from an earthquake. One roll serves them all.

    Example: hall gatehouse 2d10
    """

    arguments = ("zones", "points")
    zones: Annotated[Several, about("Zones", names="zone")]
    points: Annotated[Loose[Notation, int], about("A number or dice")]

    def run(self, play: Play) -> None:
        names = play.scene.names(self.zones, "zone")
        roll = play.dice().roll(self.points, "collapse points")
        if roll.total < 0:
            raise Refused(
                "points cannot be negative. To take them off, use ",
                Use("shore"),
                " or ",
                Use("set"),
                ".",
            )
        if roll.throws:
            play.tell(Rolled("collapse points", roll))
        for name in names:
            check_standing(play.scene, name)
            resolve(play, AddPoints(name, roll.total))


class Drop(Action, frozen=True):
    """Drop debris in a zone now, or bring the whole zone down, whatever its clock says.

    Example: hall --whole
    """

    arguments = ("zone",)
    zone: OneZone
    whole: Annotated[bool, about("The zone fails, and buries everyone in it")] = False

    def run(self, play: Play) -> None:
        name = play.scene.name(self.zone, "zone")
        check_standing(play.scene, name)
        if play.scene.zones[name].deck and not self.whole:
            raise Refused(
                f"{name} has nothing over it to drop. To bring it down, give ", Key("whole"), "."
            )
        resolve(play, Fail(name) if self.whole else DropDebris(name))


def check_standing(scene: Scene, zone: str) -> None:
    """Refuse a zone that cannot take collapse points."""
    if not scene.rules.collapse.enabled:
        raise Refused(
            "Collapse is off in this scene. ",
            Advice("enable-collapse", "Turn on the setting collapse.enabled"),
            " first.",
        )
    if not scene.can_collapse(zone):
        raise Refused(f"{zone} is {scene.zones[zone].kind}, and only rooms and decks collapse.")
    if not scene.takes_points(zone):
        raise Refused(f"{zone} has already failed.")
