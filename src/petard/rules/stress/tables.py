"""Stress's settings and tables."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from petard.rules.common import setting

Fallout = Literal["narrative", "minor", "major", "severe"]
Result = Literal["crit", "success", "mixed", "failure", "miff"]
Step = Annotated[int, Meta(ge=-8, le=8)]
Marks = Annotated[int, Meta(ge=0, le=100)]

MARKS: dict[Fallout, int] = {"narrative": 0, "minor": 1, "major": 3, "severe": 3}
COUNTERS: dict[Result, tuple[int, int]] = {
    "crit": (-1, 1),
    "success": (-1, 0),
    "mixed": (-1, -1),
    "failure": (0, -1),
    "miff": (1, -1),
}


class Rules(Struct, frozen=True):
    fallout_from: Annotated[
        Literal["excess", "hit"], setting("ours", "Which Stress sets the level of Fallout")
    ] = "excess"
    marks_from: Annotated[
        Literal["level", "stress"],
        setting("game", "Marks by the level of Fallout, or equal to that Stress"),
    ] = "level"
    marks: Annotated[dict[Fallout, Marks], setting("game", "Marks for each level of Fallout")] = (
        field(default_factory=MARKS.copy)
    )
    critical: Annotated[
        Literal["chain", "once"],
        setting("ours", "Whether a critical die is rerolled again after each maximum"),
    ] = "chain"
    campaign: Annotated[
        Literal["intense", "light"],
        setting("ours", "Whether the incapacitated are dying, or only leave the scene"),
    ] = "intense"
    counters: Annotated[
        dict[Result, tuple[Step, Step]], setting("ours", "How each Test moves Hope and Dread")
    ] = field(default_factory=COUNTERS.copy)


RULES = Rules()
