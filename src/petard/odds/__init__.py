"""Exact odds and simulation, over the same rule functions that play uses.

Odds on a scene are in `petard.odds.attacks` and `petard.odds.simulation`, and charts in
`petard.odds.charts`. The subpackages are internal.
"""

from petard.odds.answers import Answer
from petard.odds.certainty import Certainty, Method
from petard.odds.questions import QUESTIONS, ask, of, roll
from petard.odds.report.contents import Series
from petard.odds.sweeps import Sweep, answer, sweep
from petard.odds.work import TooLarge

__all__ = [
    "QUESTIONS",
    "Answer",
    "Certainty",
    "Method",
    "Series",
    "Sweep",
    "TooLarge",
    "answer",
    "ask",
    "of",
    "roll",
    "sweep",
]
