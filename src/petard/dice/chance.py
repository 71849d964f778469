"""How a rule requests a roll, and how the request is answered in play."""

import random
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple, Protocol, Self

from msgspec import Struct

from petard.dice.expression import Chain, bounds, pools
from petard.dice.notation import parse
from petard.dice.rolling import Roll, Thrower, roll_with, thrower
from petard.parsing.refusals import Refused
from petard.parsing.words import listed, quoted

Roller = Literal["party", "others", "secret"]
"""Who makes a roll. An attack's own rolls count as the party's."""

Asking = Literal["party", "all"]

MOST_ROLLS = 50_000
MOST_THROWN = 500_000

_NUMBER = re.compile(r"[-+]?[0-9]{1,13}")


class Ask(Struct, frozen=True):
    """A roll that a rule needs."""

    dice: str
    what: str
    who: str = ""
    roller: Roller = "party"
    round: int = 0
    verdicts: tuple[str, ...] = ()
    """Words that a GM may answer with in place of the dice."""
    needs_faces: bool = False
    """Whether the rule reads `Roll.maxima`, so that a total is not enough."""
    detail: bool = False
    """Whether it settles only a detail, such as a time or an injury's type, and harms no one."""
    against: tuple[int, ...] = ()
    """If given, the rule only asks which of these numbers the total reaches. They are in order."""

    @property
    def lone_die(self) -> range | None:
        """The die's faces, if the roll is one die plus a modifier, or else None."""
        term = parse(self.dice)
        found = pools(term)
        alone = isinstance(term, Chain) and sum(pool.count for pool in found) == 1
        return found[0].faces if alone else None


class Chance(Protocol):
    """A source of rolls: a `Cup` in play, or an object that tries every result for the odds."""

    def answer(self, ask: Ask) -> Roll: ...


class Dice(Struct, frozen=True):
    """What a rule rolls with: a source of chance, and whose roll it is.

    >>> Dice.typed(3, 4).roll("2d6+1", "damage").total
    8
    """

    chance: Chance
    who: str = ""
    roller: Roller = "party"
    round: int = 0

    @classmethod
    def seeded(cls, seed: int | None = None) -> Self:
        """Return dice that the program rolls. The same seed gives the same rolls."""
        return cls(Cup(seed))

    @classmethod
    def typed(cls, *faces: int | str) -> Self:
        """Return dice that show the given faces in order, and are random after that."""
        return cls(Cup(faces=faces))

    def of(self, who: str, roller: Roller = "party") -> "Dice":
        """Return the same dice in the hands of another roller."""
        return Dice(self.chance, who, roller, self.round)

    def in_round(self, round: int) -> "Dice":
        """Return the same dice, for rolls in another round."""
        return Dice(self.chance, self.who, self.roller, round)

    def secret(self) -> "Dice":
        """Return the same dice, for a roll that the players must not see."""
        return Dice(self.chance, self.who, "secret", self.round)

    def roll(
        self,
        dice: str,
        what: str,
        *,
        verdicts: tuple[str, ...] = (),
        needs_faces: bool = False,
        detail: bool = False,
        against: tuple[int, ...] = (),
    ) -> Roll:
        """Return a roll of some notation. `what` is its purpose, and `Ask` describes the rest."""
        term = parse(dice)
        if isinstance(term, int):
            return Roll(dice, term)
        ask = Ask(
            dice, what, self.who, self.roller, self.round, verdicts, needs_faces, detail, against
        )
        return self.chance.answer(ask)


class RollNeeded(Exception):
    """An action needs a physical roll. Run it again with `answers[key]` filled in."""

    def __init__(self, key: str, ask: Ask) -> None:
        super().__init__(f"{ask.dice} for {ask.what}")
        self.key = key
        self.ask = ask


class Awaited(NamedTuple):
    """A roll that a player must make, and its result if they leave it to the program."""

    key: str
    ask: Ask
    roll: Roll


class PlayersAsked(RollNeeded):
    """An action needs rolls from players. `rolls` has the next one for each player."""

    def __init__(self, rolls: list[Awaited]) -> None:
        super().__init__(rolls[0].key, rolls[0].ask)
        self.rolls = rolls


class Cup:
    """The source of one action's rolls: typed faces, then answers to prompts, then random ones.

    The creatures named in `players` are asked for their own pass-or-fail rolls.
    """

    def __init__(
        self,
        seed: int | str | None = None,
        faces: str | Iterable[int | str] = (),
        ask: Asking | None = None,
        answers: Mapping[str, str] | None = None,
        players: Collection[str] = (),
    ) -> None:
        self.seed = random.SystemRandom().getrandbits(128) if seed is None else seed
        self.rolls: list[tuple[Ask, Roll]] = []
        self._faces = _words(faces if isinstance(faces, str) else " ".join(map(str, faces)))
        self._asked = {None: (), "party": ("party",), "all": ("party", "others")}[ask]
        self._answers = answers or {}
        self._players = players
        self._awaited: dict[str, Awaited] = {}
        self._thrown = 0
        self._made: Counter[str] = Counter()

    def answer(self, ask: Ask) -> Roll:
        """Return the roll for a request, or raise `RollNeeded` if someone must be asked."""
        # Each roll has its own stream. So a secret roll cannot shift the open dice, and an hour
        # passed at once rolls what it would have rolled round by round.
        label = f"{ask.round}/{ask.who}/{ask.what}/{ask.dice}"
        self._made[label] += 1
        key = f"{label}/{self._made[label]}"
        program = thrower(random.Random(f"{self.seed}/{key}"))
        if self._awaited and ask.round != next(iter(self._awaited.values())).ask.round:
            self._ask_players()  # Their rolls may decide whether this later round happens.
        own = ask.who in self._players and ask.roller == "party" and bool(ask.verdicts)
        given = self._answers.get(key)
        if ask.roller != "secret" and self._faces:
            roll = _typed(ask, self._faces, program)
        elif given is None and own:
            # Continue with a provisional roll, to find the other players who can be asked now.
            roll = roll_with(ask.dice, program)
            self._awaited.setdefault(ask.who, Awaited(key, ask, roll))
        elif given is None and ask.roller in self._asked and not self._awaited:
            raise RollNeeded(key, ask)
        elif given and given.strip() and (own or ask.roller in self._asked):
            roll = answered(ask, given)
        else:
            roll = roll_with(ask.dice, program)
        self.rolls.append((ask, roll))
        self._thrown += sum(len(throw.rolled) for throw in roll.throws)
        if len(self.rolls) > MOST_ROLLS or self._thrown > MOST_THROWN:
            raise Refused(
                f"that takes over {MOST_ROLLS:,} rolls or {MOST_THROWN:,} dice. Do it in parts."
            )
        return roll

    def finish(self) -> None:
        """Ask for any awaited rolls, and refuse typed faces that no roll has used."""
        self._ask_players()
        if self._faces:
            used = [f"{a.dice} for {a.what}" for a, _ in self.rolls if a.roller != "secret"]
            rolled = f"The rolls were {listed(used[:12])}" if used else "Nothing was rolled"
            raise Refused(f"dice left over: {quoted(', '.join(self._faces))}. {rolled}.")

    def _ask_players(self) -> None:
        if self._awaited:
            raise PlayersAsked(list(self._awaited.values()))


_UNSEEDED = thrower(random.Random())


def roll(dice: str, seed: int | None = None) -> Roll:
    """Return a roll of some dice notation.

    >>> print(roll("4d6kh3 + 2", seed=1))
    4d6kh3 (6, 5, 1, 6 → 5, 6, 6) + 2 = 19
    """
    return roll_with(dice, _UNSEEDED) if seed is None else Dice.seeded(seed).roll(dice, "the roll")


def answered(ask: Ask, text: str) -> Roll:
    """Return the roll that the answer to a prompt gives: faces, a total, or a verdict.

    One number is a face if one die was asked for, and otherwise the total. `=11` is always a total.
    """
    words = _words(text.strip().removeprefix("="))
    term = parse(ask.dice)
    one_die = sum(pool.count for pool in pools(term)) == 1
    is_total = len(words) == 1 and _NUMBER.fullmatch(words[0]) is not None
    if is_total and one_die and "=" not in text:
        is_total = _face(words[0], pools(term)[0].faces) is None
    if is_total:
        low, high = bounds(term)
        if ask.needs_faces:
            raise Refused(f"critical dice explode one by one, so give each face of {ask.dice}.")
        if not low <= int(words[0]) <= high:
            raise Refused(f"{ask.dice} cannot total {words[0]}. It gives {low} to {high}.")
        return Roll(ask.dice, int(words[0]))
    if "=" in text and len(words) == 1 and words[0] not in ask.verdicts:
        raise Refused(f"{quoted(words[0])} is not a total of {ask.dice}. Give one whole number.")

    def too_few(count: int, faces: range) -> list[int]:
        if count:
            raise Refused(f"too few faces for {ask.dice}. Give every face, or just the total.")
        return []

    roll = _typed(ask, words, too_few)
    if words:
        raise Refused(f"too many faces for {ask.dice}: {quoted(', '.join(words))} left over.")
    return roll


def _words(text: str) -> deque[str]:
    return deque(text.lower().replace("−", "-").replace(",", " ").split())


def _face(word: str, faces: range) -> int | None:
    if not _NUMBER.fullmatch(word):
        return None
    # Real d10s and percentile dice print their highest face as 0.
    face = len(faces) if int(word) == 0 and len(faces) in (10, 100) else int(word)
    return face if face in faces else None


def _typed(ask: Ask, words: deque[str], missing: Thrower) -> Roll:
    if words and words[0] in ask.verdicts:
        return Roll(ask.dice, 0, verdict=words.popleft())

    def throw(count: int, faces: range) -> list[int]:
        thrown: list[int] = []
        while words and len(thrown) < count:
            face = _face(words[0], faces)
            if face is None:
                fits = listed([f"{faces[0]} to {faces[-1]}", *ask.verdicts], "or")
                raise Refused(
                    f"{quoted(words[0])} does not fit {ask.dice} for {ask.what}. Give {fits}."
                )
            words.popleft()
            thrown.append(face)
        return thrown + missing(count - len(thrown), faces)

    return roll_with(ask.dice, throw)
