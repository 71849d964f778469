"""A character's tracks, Marks and Scars."""

from typing import Annotated, Literal, Self, get_args

from msgspec import Meta, Struct

from petard.parsing.refusals import Refused
from petard.parsing.values import Amount, Text, about, read
from petard.rules.common import DamageType
from petard.rules.stress.tables import Marks

Potential = Literal["might", "finesse", "nerve", "seep", "instinct", "wit", "heart", "tether"]
POTENTIALS: tuple[Potential, ...] = get_args(Potential)
PHYSICAL = POTENTIALS[:4]

USUAL_SCORE = 4
HIGHEST_SCORE = 19
Score = Annotated[int, Meta(ge=1, le=HIGHEST_SCORE)]
Boxes = Annotated[int, Meta(ge=0, le=HIGHEST_SCORE)]
Threshold = Annotated[int, Meta(ge=1, le=100)]
Counter = Annotated[int, Meta(ge=1, le=8)]
CountdownDie = Literal[4, 6, 8]
State = Literal["standing", "down", "away", "dying", "stabilized", "dead"]


class Proof(Struct, frozen=True, omit_defaults=True):
    """Protection from a source. Written "fire", or "fire 3" if it also takes off damage."""

    source: DamageType
    amount: Amount = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the Proof that text such as "fire 3" describes, or refuse it."""
        source, _, amount = text.rpartition(" ")
        if not (source and amount.lstrip("-").isdecimal()):
            source, amount = text, "0"
        return cls(read(DamageType, source), read(Amount, amount))

    def __str__(self) -> str:
        return (
            f"{self.source} {self.amount}"
            if self.amount or self.source[-1].isdigit()
            else self.source
        )


class Track(Struct, frozen=True):
    score: int
    stress: int = 0
    spent: int = 0

    @property
    def free(self) -> int:
        return self.score - self.stress - self.spent


class Countdown(Struct, frozen=True):
    die: CountdownDie
    hope: Counter
    dread: Counter

    def __post_init__(self) -> None:
        if max(self.hope, self.dread) > self.die:
            raise Refused(f"Hope and Dread cannot be above the d{self.die}'s maximum.")


class Scar(Struct, frozen=True):
    lost: Potential
    gained: Potential
    reason: Text = ""


class Character(Struct, frozen=True, omit_defaults=True, tag="stress"):
    potentials: Annotated[dict[Potential, Score], about("Scores; any left out are 4")] = {}
    stress: Annotated[dict[Potential, Boxes], about("Stress on each track")] = {}
    spent: Annotated[dict[Potential, Boxes], about("Spent Resistance on each track")] = {}
    threshold: Annotated[Threshold, about("The Marks that incapacitate")] = 4
    marks: Annotated[Marks, about("Marks taken")] = 0
    proof: Annotated[tuple[Proof, ...], about('Such as "fire" or "physical 2"')] = ()
    bane: Annotated[tuple[DamageType, ...], about('Such as "cold" or "mental"')] = ()
    state: Annotated[State, about("Standing, or how they are incapacitated")] = "standing"
    countdown: Annotated[Countdown | None, about("The die, Hope and Dread while dying")] = None
    scars_owed: Annotated[Marks, about("Scars not yet chosen")] = 0
    scars: Annotated[tuple[Scar, ...], about("Scars taken")] = ()

    @property
    def incapacitated(self) -> bool:
        return self.state != "standing"

    def track(self, potential: Potential) -> Track:
        """Return one Potential's score, Stress and spent Resistance."""
        return Track(
            self.potentials.get(potential, USUAL_SCORE),
            self.stress.get(potential, 0),
            self.spent.get(potential, 0),
        )

    def check_tracks(self) -> None:
        """Refuse a track that holds more Stress and spent Resistance than it has boxes."""
        for potential in POTENTIALS:
            if (track := self.track(potential)).free < 0:
                raise Refused(
                    f"{track.stress} Stress and {track.spent} spent Resistance do not fit "
                    f"a track of {track.score}. Lower them, or raise the score."
                )


def with_boxes(boxes: dict[Potential, int], potential: Potential, n: int) -> dict[Potential, int]:
    """Return the boxes with one track set to `n`. Zeros are dropped, so equal states are equal."""
    return {name: filled for name, filled in (boxes | {potential: n}).items() if filled}
