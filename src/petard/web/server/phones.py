"""The players who have opened a table's personal links, and the rolls that they are asked for."""

import asyncio
import hashlib
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from petard.dice import Ask, Roll, answered
from petard.dice.chance import Awaited
from petard.parsing.refusals import at, file_errors
from petard.parsing.words import find
from petard.scene.scene import Scene
from petard.table import Table
from petard.table.identities import Identities
from petard.web.screens import own_sheet
from petard.web.screens.own_sheet import Switches
from petard.web.screens.updates import PieceCache, Screen
from petard.web.server.feed import only_for
from petard.web.server.tokens import write_atomically
from petard.web.templating import macros

FORGET_AFTER_SECONDS = 3600
"""A sleeping phone is still asked for rolls, until it has been silent for this long."""


@dataclass(eq=False)
class Question:
    """A roll that a player is asked for. The GM may answer it too."""

    holder: str
    number: int
    """Each player's questions are numbered separately, so a number reveals no other rolls."""
    awaited: Awaited
    answer: asyncio.Future[str | None] = field(default_factory=asyncio.Future)
    """What the dice showed, or None if the GM called the action off."""
    roll: Roll | None = None
    by_player: bool = False

    @property
    def ask(self) -> Ask:
        return self.awaited.ask

    def resolve(self, text: str, by_player: bool) -> Roll:
        """Record the answer, and return the roll."""
        text = answer_to(self.awaited, text, by_player)
        self.roll, self.by_player = answered(self.ask, text), by_player
        self.answer.set_result(text)
        return self.roll


def answer_to(awaited: Awaited, text: str, by_player: bool) -> str:
    """Return a checked answer. With no text, Petard rolls. Only the GM may give a verdict."""
    if not text.strip():
        return " ".join(str(face) for throw in awaited.roll.throws for face in throw.rolled)
    answered(replace(awaited.ask, verdicts=()) if by_player else awaited.ask, text)
    return text


class Phones:
    """A table's personal links. A link's "holder" is the id in its path, one for each character."""

    def __init__(self, table: Table, link_id: str, folder: Path) -> None:
        self._table, self._link_id, self._file = table, link_id, folder / link_id
        self._identities = Identities(table)
        self._last_seen: dict[str, float] = {}
        self._sheets = PieceCache[Screen]()
        self._drawn: tuple[object, Screen] = None, {}
        self._asked = Counter[str]()
        self.names: dict[str, str] = {}
        """Each holder's character, as of the last `snapshot`."""
        self.questions: tuple[Question, ...] = ()
        self.rolled: dict[str, Question] = {}
        """What players have answered for the current action, by the roll's key."""
        self.action_lock = asyncio.Lock()
        """Players act one at a time, so that each is checked against the table as it is."""
        try:
            self.switches = msgspec.json.decode(self._file.read_bytes(), type=Switches)
        except (OSError, ValueError):
            self.switches = Switches()

    def set_switches(self, switches: Switches) -> None:
        """Change what players may do, now and after a restart."""
        with at(self._file.parent), file_errors():
            write_atomically(self._file, msgspec.json.encode(switches))
        self.switches = switches

    def snapshot(self) -> tuple[int, Scene, dict[str, str]]:
        """Return the revision, its scene, and the name of each holder's character."""
        revision, scene, names = self._identities.snapshot()
        salt = f"{self._table.path} {self._link_id}"
        self.names = names = {
            hashlib.sha256(f"{salt} {identity}".encode()).hexdigest()[:16]: name
            for identity, name in names.items()
        }
        return revision, scene, names

    def holder_of(self, word: str) -> str:
        """Return the holder for a member of the party, or refuse the name."""
        holders = {name: holder for holder, name in self.snapshot()[2].items()}
        return holders[find(word, holders, "member of the party")]

    def mark_connected(self, holder: str) -> bool:
        """Note that a link is open, and return whether its character is still in the party."""
        self._last_seen = self._last_seen | {holder: time.monotonic()}
        return holder in self.names

    def forget(self, holder: str) -> None:
        """Stop asking a link for rolls until it connects again."""
        self._last_seen = {
            other: when for other, when in self._last_seen.items() if other != holder
        }

    def holders_to_ask(self) -> dict[str, str]:
        """Return the holders to ask for rolls, by their characters' names."""
        if not (self._last_seen and self.switches.rolls):
            return {}
        names, since = self.snapshot()[2], time.monotonic() - FORGET_AFTER_SECONDS
        return {names[h]: h for h, when in self._last_seen.items() if h in names and when > since}

    def ask(self, rolls: Iterable[Awaited], holders: dict[str, str]) -> list[Question]:
        """Ask the players for some rolls, and return the questions."""
        new = []
        for awaited in rolls:
            holder = holders[awaited.ask.who]
            self._asked[holder] += 1
            new.append(Question(holder, self._asked[holder], awaited))
        self.questions += tuple(new)
        return new

    def withdraw(self, questions: list[Question]) -> None:
        """Stop asking some questions."""
        self.questions = tuple(each for each in self.questions if each not in questions)

    def unanswered(self) -> list[Question]:
        """Return the questions that are still waiting for an answer."""
        return [each for each in self.questions if not each.answer.done()]

    def question_for(self, holder: str) -> Question | None:
        """Return the roll that a player is to make now, if there is one."""
        theirs = (each for each in self.unanswered() if each.holder == holder)
        return next(theirs, None) if self.switches.rolls else None

    def gm_layers(self) -> Screen:
        """Return the layer of the GM's screen that lists the rolls being waited for."""
        row = macros("waiting_for").row
        rows = {f"{each.holder} {each.number}": row(each) for each in self.questions}
        return {"waiting": rows} if rows else {}

    def own_layers(self) -> Screen:
        """Return the layers that only one player is sent, for each player."""
        if not (holders := list(self._last_seen)):
            return {}
        (revision, scene, names), switches = self.snapshot(), self.switches
        if self._drawn[0] != (stamp := (revision, holders, switches)):
            sheets = {
                holder: own_sheet.own_sheet(self._table, scene, names[holder], switches)
                for holder in holders
                if holder in names
            }
            drawn = self._sheets(sheets, lambda h: only_for(h, own_sheet.layers(sheets[h])))
            self._drawn = stamp, {k: v for each in drawn.values() for k, v in each.items()}
        screen = dict(self._drawn[1])
        for holder in holders:
            if question := self.question_for(holder):
                form = macros("own").roll(question.number, question.ask, switches.faces)
                screen |= only_for(holder, {"own-roll": {str(question.number): form}})
        return screen
