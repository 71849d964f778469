"""Exact odds and simulation, over the same rule functions that play uses.

`ask` and `sweep` are for one ruling, and `attack_odds`, `simulate` and `sweep_on` for a scene.
The subpackages are internal.
"""

from typing import TYPE_CHECKING

from petard.lazy import on_first_use
from petard.odds.answers import Answer
from petard.odds.certainty import Certainty, Method
from petard.odds.questions import QUESTIONS, ask, of, roll
from petard.odds.report.contents import Series
from petard.odds.scene.outcomes import SceneOdds
from petard.odds.sweeps import Sweep, answer, sweep
from petard.odds.work import TooLarge

if TYPE_CHECKING:
    from petard.odds import charts
    from petard.odds.attacks import attack_odds
    from petard.odds.scene_sweeps import sweep_on
    from petard.odds.simulation import simulate
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "attack_odds": "petard.odds.attacks",
            "charts": "petard.odds.charts",
            "simulate": "petard.odds.simulation",
            "sweep_on": "petard.odds.scene_sweeps",
        },
    )

__all__ = [
    "QUESTIONS",
    "Answer",
    "Certainty",
    "Method",
    "SceneOdds",
    "Series",
    "Sweep",
    "TooLarge",
    "answer",
    "ask",
    "attack_odds",
    "charts",
    "of",
    "roll",
    "simulate",
    "sweep",
    "sweep_on",
]
