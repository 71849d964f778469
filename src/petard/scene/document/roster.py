"""Creatures as people jot them down, a line each: "Ilse 34 hp", "6 goblins", or pasted rows."""

import csv
import re
from collections.abc import Collection, Iterator
from typing import Any

from msgspec import Struct

from petard.parsing.refusals import Refused
from petard.parsing.values import bare
from petard.parsing.words import find, fold, match, nearest, quoted, singular, tidy
from petard.rules import collapse, stress
from petard.rules.common import DAMAGE_TYPES
from petard.scene.document.entries import keys_of, kinds_of
from petard.scene.saves import ABILITIES
from petard.scene.things import PARTY

MOST_LINES = 200
LONGEST_LINE = 500

Span = tuple[int, int]

_SIDES = {
    **dict.fromkeys(("party", "pc", "pcs", "players", "heroes", "player characters"), PARTY),
    **dict.fromkeys(("enemy", "enemies", "foe", "foes", "monsters", "npc", "npcs"), "other"),
    **dict.fromkeys(("others", "opponents", "villains"), "other"),
}
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {word: n for n, word in enumerate(_NUMBER_WORDS.split(), 1)} | {"a": 1, "an": 1}
_NUMERIC = {
    **{
        key.replace("_", " "): key
        for key, field in keys_of("creature").items()
        if bare(field.type) in (int, float) and key not in ("token", "number")
    },
    **{key: key for key in (*stress.POTENTIALS, *ABILITIES, "count")},
    **dict.fromkeys(("hps", "hit points", "hit point", "health", "current hp"), "hp"),
    **dict.fromkeys(("hp max", "max hit points", "hit point maximum"), "max_hp"),
    **dict.fromkeys(("armor class", "armour class"), "ac"),
    **dict.fromkeys(("quantity", "qty"), "count"),
    "strength": "str",
    "dexterity": "dex",
    "constitution": "con",
}
_NOTED = ("level", "lvl", "cr", "init", "initiative", "speed", "pp", "passive perception")
"""Figures that sheets have and Petard has no use for."""
_LISTS = {
    **dict.fromkeys(("resists", "resist", "resistant", "resistance", "resistances"), "resists"),
    **dict.fromkeys(("immune", "immunity", "immunities"), "immune"),
    **{key: key for key in ("vulnerable", "proof", "bane")},
}
_WORDS = [*_NUMERIC, *_LISTS, *collapse.ARMORS, "hidden", "party", "like", "behind", "aboard"]
_TIERS = [f"{tier}SR" for tier in "TLMHX"]


def _any_of(words: Collection[str]) -> str:
    longest_first = sorted(words, key=len, reverse=True)
    return "(?:" + "|".join(word.replace(" ", "[ _-]?") for word in longest_first) + ")"


_WHOLE = r"(?:\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)"
_NUMBER = rf"[-+−]?{_WHOLE}(?: ?/ ?{_WHOLE})?"
_KEY, _IS, _END = _any_of([*_NUMERIC, *_NOTED]), r" *:? *", r"(?![\w/+])"
_FIGURE = re.compile(
    "|".join(
        [
            r"""(?P<key>[^\W\d][\w.-]*) *= *(?P<value>["“][^"”]*["”]|[^\s;|)]*[^\s,;|)])""",
            rf"(?:armou?r{_IS})?(?P<layer>{_NUMBER}[ -]?[TLMHX]SR)\b",
            rf"(?P<before>{_NUMBER}) *(?P<unit>{_KEY})\b\.?(?! *[:=])",
            rf"(?P<label>{_KEY}){_IS}(?P<after>{_NUMBER}){_END}(?: ?ft\b\.?)?"
            r"(?! *(?:hp|hit points)\b(?![ :=]*\d))",  # Lion Heart 30 hp has no Heart.
            rf"[x×] ?(?P<count>\d+){_END}",
            rf"(?P<list>{_any_of(_LISTS)})\b(?: to)?{_IS}"
            rf"(?P<types>[a-z]+(?:(?:, ?|/| and | & ){_any_of(DAMAGE_TYPES)})*)\b",
            rf"(?P<armor>{_any_of([*collapse.ARMORS, 'chain mail'])})\b",
            rf"(?P<flag>hidden|{_any_of(_SIDES)})(?= *(?:$|[,;|\t)\]\d]|hidden))",
            r"(?P<link>like|in|behind|aboard) +(?:(?:an?|the) )?(?=\w)",
        ]
    ),
    re.IGNORECASE,
)
_AFTER_A_NAME = "hp", "HP", "ac", "AC", "with", "has", "wearing"
_BREAK = re.compile(r"[,;:|\t()\[\]—•·]|[-–/](?= |$)")
_FILLER = re.compile(r"(?:each|with|has|and|wearing|max)\b|[.&]", re.IGNORECASE)
_SPACES = re.compile(" *")
_WORD = re.compile(r"[^\s,;:|()\[\]—•·]+")
_BULLET = re.compile(r"[\s|]*(?:(?:[-–—•·+>]|\[[ xX]\]|\d+[.)](?=\s))\s*)*")
_HEADING = re.compile(rf"[#= ]*(?:the |my |our )?({_any_of(_SIDES)})[= ]*(?::\s*|$)", re.IGNORECASE)
_LEAD = re.compile(
    rf"(?:(?P<digits>\d+)(?: ?[x×])?\s+|(?P<times>\d+)[x×]|(?P<word>{_any_of(_COUNTS)}) +)?"
    r"(?P<hidden>(?-i:hidden) +)?(?=[^\W\d])",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"[*`\ufeff\u200b]|[^\S\t]")


class Misread(Refused):
    """A line that cannot be read, and the part of it that is at fault."""

    span: Span = (0, 0)


class Jotted(Struct):
    """What one line says. A name with a count may still be in the plural."""

    name: str
    span: Span
    keys: dict[str, Any]

    @property
    def has_body(self) -> bool:
        kinds = kinds_of("creature")
        return any(
            key in self.keys for kind in kinds for key in (*kind.chosen_by, *kind.shorthands)
        )


def lines_in(text: object) -> list[str]:
    """Return the lines of some text, or of a list of texts."""
    parts: list[Any] = list(text) if isinstance(text, list | tuple) else [text]
    if not all(isinstance(part, str) for part in parts):
        raise Refused(f'expected lines of text, such as "6 goblins", not {quoted(text)}.')
    lines = "\n".join(parts).encode(errors="replace").decode().splitlines()
    if (count := sum(bool(line.strip()) for line in lines)) > MOST_LINES:
        raise Refused(f"that is {count:,} lines. Add at most {MOST_LINES} at a time.")
    return lines


class Roster:
    """Reads lines in order. A heading sets the side of those below, or names their columns."""

    def __init__(self, zones: Collection[str] = ()) -> None:
        self._zones = zones
        self._side: str | None = None
        self._columns: tuple[str, list[str]] | None = None

    def read(self, line: str) -> Jotted | None:
        """Return what a line says, or None for a heading, a comment or a blank.

        >>> Roster().read("3 marines 20 hp 5 LSR")
        Jotted(name='marines', span=(2, 9), keys={'count': 3, 'hp': '20', 'armor': ['5 LSR']})
        """
        if len(line) > LONGEST_LINE:
            raise _misread((0, len(line)), f"a line can have at most {LONGEST_LINE} characters.")
        # Each character stays where it is, so that a fault can be marked in the line as typed.
        text = _DECORATION.sub(" ", line).rstrip()
        start = _end_of(_BULLET, text, 0)
        if heading := _HEADING.match(text, start):
            self._side, start = _SIDES[find(heading[1], _SIDES, "side")], heading.end()
        elif text.startswith(("#", "//", "sep="), start) or text.endswith(":"):
            # Under another heading, the party's list is over.
            self._side = self._side and "other"
            return None
        if line.startswith("```") or not re.search(r"[^\W_]", text[start:]):
            return None
        if self._takes_columns(text):
            return None
        if self._columns and self._columns[0] in text:
            jotted = self._row(text, *self._columns)
            if fold(jotted.name) in ("total", "totals", "sum", "average"):
                return None
        else:
            jotted = _Line(text, self._zones).read(start)
        if self._side:
            jotted.keys.setdefault("side", self._side)
        return jotted

    def _takes_columns(self, text: str) -> bool:
        gap = next((gap for gap in "\t|;," if gap in text), None)
        cells = _cells(text, gap) if gap and not re.search(r"\d", text) else []
        if gap and _name_column(cells) is not None:
            self._columns = gap, cells
            return True
        return False

    def _row(self, text: str, gap: str, columns: list[str]) -> Jotted:
        cells, whole, named = _cells(text, gap), (0, len(text)), _name_column(columns)
        if any(cells[len(columns) :]):
            raise _misread(whole, "this row has more cells than there are headings.")
        parts = ["".join(cell for place, cell in enumerate(cells) if place == named)]
        if not parts[0]:
            raise _misread(whole, "this row has no name.")
        notes = []
        for place, (column, cell) in enumerate(zip(columns, cells, strict=False)):
            if place == named or fold(cell) in ("", "n/a", "na"):
                continue
            label = re.sub(r" *\(.*", "", column)
            if word := match(label, [*_NUMERIC, *_LISTS]):
                parts.append(f"{word} {re.sub(r'(?<=[0-9]) (?=[0-9]{3})', '', cell)}")
            elif key := match(label.replace("our", "or"), keys_of("creature")):
                parts.append(f'{key}="{cell}"')
            else:
                notes.append(f"{column} {cell}".strip())
        try:
            return _Line(", ".join(parts), self._zones, notes).read(0, whole)
        except Misread as fault:
            fault.span = whole
            raise


def _cells(text: str, gap: str) -> list[str]:
    return [tidy(cell) for cell in next(csv.reader([text], delimiter=gap, skipinitialspace=True))]


def _name_column(cells: list[str]) -> int | None:
    folded = list(map(fold, cells))
    names = "charactername", "character", "name", "creature", "monster"
    return next((folded.index(name) for name in names if name in folded), None)


class _Line:
    """A count, a name, and then figures in any order."""

    def __init__(self, text: str, zones: Collection[str], notes: Collection[str] = ()) -> None:
        self.text, self.zones, self.notes = text, zones, list(notes)
        self.keys: dict[str, Any] = {}

    def read(self, start: int, span: Span | None = None) -> Jotted:
        text, lead = self.text, _LEAD.match(self.text, start)
        if not lead or (lead.end() == start and self._figure(start)):
            first = start, _end_of(_WORD, text, start)
            raise _misread(first, 'start with a name, as in "Ilse 34 hp" or "6 goblins".')
        start, end = self._lead(lead)
        if (counted := re.match(r" *\((\d+)\)", text[end:])) and _is_plural(text[start:end]):
            self._set("count", int(counted[1]), (start, end))
        unread = list(
            self._figures(end + (counted.end() if counted and "count" in self.keys else 0))
        )
        jotted = Jotted(tidy(text[start:end]), span or (start, end), self.keys)
        for each in unread:
            self._note(each, jotted.has_body)
        self._set_aside()
        return jotted

    def _lead(self, lead: re.Match[str]) -> Span:
        """Take the count from the start of the line, and return where the name is."""
        start, end = lead.end(), self._name_end(lead.end())
        name, word = self.text[start:end], lead["word"]
        if word and (self._figure(start) or (name[0].isupper() and not _is_plural(name))):
            return lead.start(), self._name_end(lead.start())  # Such as One Eye.
        if digits := lead["digits"] or lead["times"]:
            if (figure := self._figure(lead.start())) and figure.end() >= end:
                raise _misread((lead.start(), end), 'start with a name, as in "Ilse 34 hp".')
            self.keys["count"] = int(digits)
        elif word:
            self.keys["count"] = _COUNTS[word.lower()]
        if lead["hidden"]:
            self.keys["hidden"] = True
        return start, end

    def _name_end(self, start: int) -> int:
        """Return the end of a name. Only its last word can be a number, as in "Guard 2"."""
        end = number = _end_of(_WORD, self.text, start)
        numbered = False
        while (place := _end_of(_SPACES, self.text, end)) < len(self.text):
            if _BREAK.match(self.text, place) or self._figure(place):
                break
            if numbered:
                return number
            word = self.text[place : _end_of(_WORD, self.text, place)]
            if word in _AFTER_A_NAME or (word[0] in "+-−0123456789" and not word.isdecimal()):
                break
            numbered, number, end = word.isdecimal(), end, place + len(word)
        return end

    def _figure(self, place: int) -> re.Match[str] | None:
        found = _FIGURE.match(self.text, place)
        if found and (found["link"] or "").lower() == "in":  # It may be the Man in Black.
            zone = self.text[found.end() : self._name_end(found.end())]
            return found if nearest(zone, self.zones, 0.8) else None
        return found

    def _figures(self, place: int) -> Iterator[Span]:
        """Take each figure, and yield the runs of words that are none."""
        text, run = self.text, None
        while (place := _end_of(_SPACES, text, place)) < len(text):
            found = self._figure(place)
            if skipped := found or _BREAK.match(text, place) or _FILLER.match(text, place):
                if run:
                    yield run
                run, place = None, self._take(found) if found else skipped.end()
            else:
                run = (run[0] if run else place), (place := _end_of(_WORD, text, place))
        if run:
            yield run

    def _take(self, found: re.Match[str]) -> int:
        """Take one figure, and return where it ends."""
        span = found.span()
        if found["key"]:
            self._pair(found["key"], found["value"].strip('"“”'), span)
        elif found["layer"]:
            self.keys.setdefault("armor", []).append(found["layer"])
        elif number := found["before"] or found["after"]:
            self._number(found["unit"] or found["label"], re.sub("[ ,]", "", number), span)
        elif found["count"]:
            self._set("count", int(found["count"]), span)
        elif found["list"]:
            types = re.split(r", ?|/| and | & ", found["types"].lower())
            self.keys.setdefault(_LISTS[found["list"].lower()], []).extend(types)
        elif found["armor"]:
            self._set("armor_range", found["armor"], span)
        elif found["flag"]:
            side = match(found["flag"], _SIDES)
            self.keys |= {"side": _SIDES[side]} if side else {"hidden": True}
        else:
            link, end = found["link"].lower(), self._name_end(found.end())
            self._set(
                "zone" if link == "in" else link, self.text[found.end() : end], (span[0], end)
            )
            return end
        return found.end()

    def _pair(self, key: str, value: str, span: Span) -> None:
        if match(key, _NUMERIC) and re.fullmatch(_NUMBER, value):
            return self._number(key, value.replace(",", ""), span)
        if key == "notes":
            return self.notes.append(value)
        return self._set(key, value, span)

    def _number(self, word: str, number: str, span: Span) -> None:
        key = _NUMERIC.get(match(word, _NUMERIC) or "")
        if re.search(r"\.\d{3}$", number):
            raise _misread(span, "that may be thousands, or a fraction. Leave out the point.")
        if key is None:
            self.notes.append(self.text[slice(*span)])
        elif key in ABILITIES and number[0] in "+-−":
            self._set(f"saves.{key}", number, span)
        elif key == "hp" and "/" in number:
            left, _, most = number.partition("/")
            if float(left.replace("−", "-")) > float(most):
                raise _misread(span, "put the hit points that are left first, as in 20/34 hp.")
            self._set("hp", left, span)
            self._set("max_hp", most, span)
        else:
            self._set(key, number, span)

    def _set(self, key: str, value: object, span: Span) -> None:
        if key in self.keys:
            raise _misread(span, f"{key} is given twice. Put each creature on a line of its own.")
        self.keys[key] = value

    def _note(self, span: Span, has_body: bool) -> None:
        """Keep words such as "human fighter" as notes, unless they may be a slip or a creature."""
        words, before = self.text[slice(*span)], self.text[: span[0]].rstrip(" ")
        if before.count("(") > before.count(")"):
            described = not words.isdecimal() and not re.match(r"\d+ ", words)
        else:
            set_apart = _BREAK.match(before[-1:]) and words[0].isalpha()
            described = has_body and bool(set_apart or not re.search(r"\d", words))
        if not described or _meant(words):
            raise self._unread(span)
        self.notes.append(words)

    def _unread(self, span: Span) -> Misread:
        words = self.text[slice(*span)]
        meant = _meant(words)
        if words.isdecimal():
            hint = f'Say what it is, as in "{words} hp".'
        elif meant and not match(meant, words.split()):
            hint = f"Did you mean {quoted(meant)}?"
        elif meant in _NUMERIC:
            hint = f'Give it one whole number, as in "{meant} 12".'
        else:
            hint = "Put each creature on a line of its own, and any notes in parentheses."
        return _misread(span, f"cannot read {quoted(words)}. {hint}")

    def _set_aside(self) -> None:
        """Move to the notes what a d20 sheet has that means something else here, or nothing."""
        keys = self.keys
        if "max_hp" in keys:
            keys.setdefault("hp", keys["max_hp"])
        idle = ["int", "wis", "cha", *["con"] * ("hp" in keys), *["armor_range"] * ("ac" in keys)]
        for key in (key for key in idle if key in keys):
            self.notes.append(f"{key.upper() if key in ABILITIES else ''} {keys.pop(key)}".strip())
        if self.notes:
            keys["notes"] = ", ".join(self.notes)


def _end_of(pattern: re.Pattern[str], text: str, place: int) -> int:
    found = pattern.match(text, place)
    return found.end() if found else place


def _is_plural(name: str) -> bool:
    return singular(name) != name


def _meant(words: str) -> str | None:
    """Return the word for a figure that one of some words is, or may be a slip for."""
    for word in re.findall(r"[^\W\d]{2,}", words):
        short = (
            known for known in ("hp", "ac", *_TIERS) if sorted(fold(known)) == sorted(fold(word))
        )
        tier = re.fullmatch(r"([TLMHX])S\w?", word.upper()) if re.search(r"\d", words) else None
        alike = (known for known in _WORDS if known[0] == word[0].lower())
        if meant := next(short, None) or nearest(word, alike, 0.8) or (tier and f"{tier[1]}SR"):
            return meant
    return None


def _misread(span: Span, message: str) -> Misread:
    fault = Misread(message)
    fault.span = span
    return fault
