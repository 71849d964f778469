"""The grammar of one line of quick entry: a count, a name, and then figures in any order."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from msgspec import Struct

from petard.parsing.refusals import Refused
from petard.parsing.values import bare
from petard.parsing.words import find, fold, match, nearest, quoted, singular, tidy, unknown
from petard.rules import collapse, stress
from petard.rules.common import DAMAGE_TYPES
from petard.scene.document.entries import keys_of, rule_keys
from petard.scene.saves import ABILITIES
from petard.scene.things import PARTY

Span = tuple[int, int]

SIDES = {
    **dict.fromkeys(("party", "pc", "pcs", "players", "heroes", "player characters"), PARTY),
    **dict.fromkeys(("enemy", "enemies", "foe", "foes", "monsters", "npc", "npcs"), "other"),
    **dict.fromkeys(("others", "opponents", "villains"), "other"),
}
NUMERIC_KEYS = {
    **{
        key.replace("_", " "): key
        for key, field in keys_of("creature").items()
        if bare(field.type) in (int, float) and key not in ("token", "number")
    },
    **{key: key for key in (*stress.POTENTIALS, *ABILITIES, "count")},
    **dict.fromkeys(("hps", "hit points", "hit point", "hit pts", "health", "current hp"), "hp"),
    **dict.fromkeys(("hp max", "max hit points", "hit point maximum"), "max_hp"),
    **dict.fromkeys(("armor class", "armour class"), "ac"),
    **dict.fromkeys(("quantity", "qty"), "count"),
    "strength": "str",
    "dexterity": "dex",
    "constitution": "con",
}
"""The key that each word for a number stands for."""
LIST_KEYS = {
    **dict.fromkeys(("resists", "resist", "resistant", "resistance", "resistances"), "resists"),
    **dict.fromkeys(("immune", "immunity", "immunities"), "immune"),
    **dict.fromkeys(("vulnerable", "vulnerability", "vulnerabilities"), "vulnerable"),
    **{key: key for key in ("proof", "bane")},
}
"""The key that each word for a list of damage types stands for."""

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {word: n for n, word in enumerate(_NUMBER_WORDS.split(), 1)} | {"a": 1, "an": 1}
_NOTED = ("level", "lvl", "cr", "init", "initiative", "speed", "pp", "passive perception")
"""Figures that character sheets have and Petard has no use for. They go to the notes."""
_KEYWORDS = [
    *(*NUMERIC_KEYS, *LIST_KEYS, *collapse.ARMORS),
    *("hidden", "party", "like", "behind", "aboard"),
]
_SYNONYMS = {
    **dict.fromkeys(("invisible", "secret", "hiding", "unseen"), "hidden"),
    "dead": "state=dead",
}
"""Words that would do nothing as notes, each with what the writer probably wanted."""
_TIERS = [f"{tier}SR" for tier in "TLMHX"]
_NOT_IN_A_NAME = "hp", "HP", "ac", "AC", "with", "has", "wearing", "hidden"


def any_of(words: Collection[str]) -> str:
    """Return a pattern that matches the longest of the words, however its parts are joined."""
    longest_first = sorted(words, key=len, reverse=True)
    return "(?a:" + "|".join(word.replace(" ", "[ _-]?") for word in longest_first) + ")"


_UNSIGNED = r"(?:\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)"
_NUMBER = rf"[-+−]?{_UNSIGNED}(?: ?/ ?{_UNSIGNED})?"
_KEY, _COLON, _NUMBER_END = any_of([*NUMERIC_KEYS, *_NOTED]), r" *:? *", r"(?![\w/+]|-\w)"
_TYPE, _LIST = any_of(DAMAGE_TYPES), any_of(LIST_KEYS)
_LIST_GAP = r"(?:,? (?:and|&) |[,;/] ?| )"
_LINK = "(?a:like|in|behind|aboard)"
_ARMOR = any_of([*collapse.ARMORS, "chain mail"])
_STARTS_A_FIGURE = f"(?:hidden|armou?r|{any_of(SIDES)}|{_ARMOR}|{_LINK}|{_LIST}|{_KEY})"
_FIGURE = re.compile(
    "|".join(
        [
            r"""(?P<key>[^\W\d][\w.-]*) *= *(?P<value>["“][^"”]*["”]|[^\s;|)]*[^\s,;|)])""",
            rf"(?:armou?r{_COLON})?(?P<layer>{_NUMBER}[ -]?[TLMHX]SR)\b",
            rf"(?P<before>{_NUMBER}) *(?P<unit>{_KEY})\b\.?(?! *[:=])",
            rf"(?P<label>{_KEY}){_COLON}(?P<after>{_NUMBER}){_NUMBER_END}"
            r"(?: ?(?:ft|feet)\b\.?| (?P<not_feet>m|meters?|metres?|yards?|squares?)\b)?"
            r"(?! *(?:hp|hit points)\b(?![ :=]*\d))",  # "Lion Heart 30 hp" has no Heart.
            rf"[x×] ?(?P<count>\d+){_NUMBER_END}",
            rf"(?:damage )?(?P<list>{_LIST})\b(?: to)?{_COLON}"
            rf"(?P<types>[a-z]+(?:{_LIST_GAP}{_TYPE}\b)*)\b(?: damage\b(?! *\d))?",
            rf"(?P<type>{_TYPE})[ -](?P<trait>resistan(?:t|ce)|immunity|vulnerability)\b",
            rf"(?P<armor>{_ARMOR})\b",
            rf"(?P<flag>hidden|{any_of(SIDES)})"
            rf"(?= *(?:$|[.,;|\t()\]\d—•·])| +(?:[-–/] |[\w.]+=|{_STARTS_A_FIGURE}\b))",
            rf"(?P<link>{_LINK}) +(?:(?:an?|the) )?(?=\w)",
        ]
    ),
    re.IGNORECASE,
)
_BREAK = re.compile(r"[,;:|\t()\[\]—•·]|[-–/](?= |$)")
_FILLER = re.compile(r"(?:each|with|has|and|wearing|max)\b|[.&]", re.IGNORECASE)
_SPACES = re.compile(" *")
_WORD = re.compile(r"×?[^\s,;:|()\[\]—•·×]+|×")
_LEAD = re.compile(
    rf"(?:(?P<digits>\d+)(?: ?[x×])?\s+|(?P<times>\d+)[x×]|(?P<word>{any_of(_COUNTS)}) +)?"
    r"(?P<hidden>hidden +(?=[^\W\d]))?(?=[^\W\d])",
    re.IGNORECASE,
)
_QUANTITY = re.compile(
    r"(?:\w{3,5}teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w+)?|hundred|thousand|dozen"
    r"|half|score|pair|couple|trio|few|some|several|many) ",
    re.IGNORECASE,
)
"""Words for a number of creatures that are not read as a count."""
_MORE_DIGITS = re.compile(r"(?:,\d+| \d{3}(?!\d))+")
_NEGATION = re.compile(r"\b(?:no|not|never|without|temp|temporary)$", re.IGNORECASE)
_START_WITH_A_NAME = 'start with a name, as in "Ilse 34 hp" or "6 goblins".'


class UnreadableLine(Refused):
    """A line that cannot be read. `span` is the part of it that is at fault."""

    def __init__(self, span: Span, message: str) -> None:
        super().__init__(message)
        self.span = span


class CreatureLine(Struct):
    """The name and the keys that a line gives. A name with a count may still be in the plural."""

    name: str
    span: Span
    keys: dict[str, Any]

    @property
    def has_body(self) -> bool:
        """Return whether the line gives a body of its own, such as hit points."""
        return bool(rule_keys("creature", self.keys))


class LineReader:
    """Gathers one creature's keys, from a line or from the cells of a row."""

    def __init__(self, zones: Collection[str]) -> None:
        self.notes: list[str] = []
        self._zones, self._text = zones, ""
        self._leftovers: list[tuple[str, Span]] = []
        """The words that are no figures, each as a span of its line or cell."""
        self._creature = CreatureLine("", (0, 0), {})
        self._keys = self._creature.keys

    def read_line(self, text: str, start: int = 0) -> None:
        """Read a count, a name and any figures, from `start` onward."""
        self._text, lead = text, _LEAD.match(text, start)
        if not lead or (lead.end() == start and self._figure_at(start)):
            raise UnreadableLine((start, end_of(_WORD, text, start)), _START_WITH_A_NAME)
        start, end = self._read_lead(lead)
        self._check_name(start, end)
        self._creature.name, self._creature.span = tidy(text[start:end]), (start, end)
        if (count := re.match(r" *\((\d+)\)", text[end:])) and _is_plural(text[start:end]):
            self.set("count", int(count[1]), (start, end))
            end += count.end()
        self.read_figures(text, end)

    def read_figures(self, text: str, start: int = 0) -> None:
        """Read figures from `start` onward. `finish` decides whether other words are notes."""
        self._text = text
        self._leftovers += [(text, span) for span in self._take_figures(start)]

    def set(self, key: str, value: object, span: Span) -> None:
        """Give a key its value, or refuse a key that has one already."""
        if key in self._keys:
            hint = "Put each creature on a line of its own."
            raise UnreadableLine(span, f"{key} is given twice. {hint}")
        self._keys[key] = value

    def finish(self) -> CreatureLine:
        """Return the creature. Figures of a d20 sheet that would mislead go to its notes."""
        keys = self._keys
        for text, span in self._leftovers:
            self._text = text
            self._take_note(span)
        if "max_hp" in keys:
            keys.setdefault("hp", keys["max_hp"])
        # Beside hit points, CON is the d20 score. Beside an AC, the armor is counted already.
        unused = ["int", "wis", "cha"]
        unused += ["con"] if "hp" in keys else []
        unused += ["armor_range"] if "ac" in keys else []
        for key in (key for key in unused if key in keys):
            self.notes.append(f"{key.upper() if key in ABILITIES else ''} {keys.pop(key)}".strip())
        if self.notes:
            keys["notes"] = ", ".join(self.notes)
        return self._creature

    def _read_lead(self, lead: re.Match[str]) -> Span:
        """Take the count and any "hidden" from the start of the line. Return the name's span."""
        start, end = lead.end(), self._name_end(lead.end())
        name, word, digits = self._text[start:end], lead["word"], lead["digits"] or lead["times"]
        # The first word may belong to the name, as in One Eye and Hidden Blade.
        is_proper = self._figure_at(start) or (name[0].isupper() and not _is_plural(name))
        if is_proper and not digits and (lead["hidden"] or "hidden").istitle():
            raise UnreadableLine(
                lead.span("hidden"),
                'put "hidden" after the name. If it is part of the name, join it with a hyphen.',
            )
        if is_proper and word and not lead["hidden"]:
            return lead.start(), self._name_end(lead.start())
        if digits:
            if (figure := self._figure_at(lead.start())) and figure.end() >= end:
                raise UnreadableLine((lead.start(), end), _START_WITH_A_NAME)
            self._keys["count"] = int(digits)
        elif word:
            self._keys["count"] = _COUNTS[word.lower()]
        if lead["hidden"]:
            self._keys["hidden"] = True
        return start, end

    def _check_name(self, start: int, end: int) -> None:
        """Refuse a name that may have taken in a count, or the first digits of a figure."""
        name = self._text[start:end]
        *_, last = name.split()
        if _QUANTITY.match(name) and _is_plural(last) and last.islower():
            raise UnreadableLine((start, end), 'give the count in digits, as in "20 goblins".')
        if last.isdecimal() and (more := _MORE_DIGITS.match(self._text, end)):
            raise UnreadableLine(
                (end - len(last), more.end()),
                f"{quoted(last + more[0])} may be one number or two. Write one number with "
                f'digits alone, or put a comma and a space after the name, as in "{name}, ".',
            )

    def _name_end(self, start: int, of_zone: bool = False) -> int:
        """Return the end of a name. Only its last word can be a number, as in "Guard 2"."""
        end = previous_end = end_of(_WORD, self._text, start)
        ends_in_number = False
        while (place := end_of(_SPACES, self._text, end)) < len(self._text):
            if _BREAK.match(self._text, place) or self._figure_at(place, of_zone):
                break
            if ends_in_number:
                return previous_end
            word = self._text[place : end_of(_WORD, self._text, place)]
            if word in _NOT_IN_A_NAME or (word[0] in "+-−0123456789" and not word.isdecimal()):
                break
            ends_in_number, previous_end, end = word.isdecimal(), end, place + len(word)
        return end

    def _figure_at(self, place: int, in_zone_name: bool = False) -> re.Match[str] | None:
        found = _FIGURE.match(self._text, place)
        if found and (found["link"] or "").lower() == "in":  # It may be the Man in Black.
            if in_zone_name:
                return None
            zone = self._text[found.end() : self._name_end(found.end(), of_zone=True)]
            return found if nearest(zone, self._zones, 0.8) else None
        return found

    def _take_figures(self, place: int) -> Iterator[Span]:
        """Take each figure, and yield the spans of the words between them."""
        text, words = self._text, None
        while (place := end_of(_SPACES, text, place)) < len(text):
            found = self._figure_at(place)
            if taken := found or _BREAK.match(text, place) or _FILLER.match(text, place):
                if words:
                    yield words
                words, place = None, self._take(found) if found else taken.end()
            else:
                words = (words[0] if words else place), (place := end_of(_WORD, text, place))
        if words:
            yield words

    def _take(self, found: re.Match[str]) -> int:
        """Take one figure, and return where it ends."""
        span = found.span()
        if found["key"]:
            self._take_pair(found["key"], found["value"].strip('"“”'), span)
        elif found["layer"]:
            self._extend("armor", [found["layer"]])
        elif number := found["before"] or found["after"]:
            word = found["unit"] or found["label"]
            if found["not_feet"] and match(word, NUMERIC_KEYS):
                raise UnreadableLine(span, 'give a size in feet, as in "size 10".')
            self._take_number(word, number, span)
        elif found["count"]:
            self.set("count", int(found["count"]), span)
        elif word := found["list"] or found["trait"]:
            types = re.split(_LIST_GAP, (found["types"] or found["type"]).lower())
            self._extend(
                LIST_KEYS[find(word, LIST_KEYS, "word")], [each for each in types if each != "none"]
            )
        elif found["armor"]:
            self.set("armor_range", found["armor"], span)
        elif found["flag"]:
            side = match(found["flag"], SIDES)
            self._keys |= {"side": SIDES[side]} if side else {"hidden": True}
        else:
            link, end = found["link"].lower(), self._name_end(found.end())
            name = self._text[found.end() : end]
            self.set("zone" if link == "in" else link, name, (span[0], end))
            return end
        return found.end()

    def _take_pair(self, key: str, value: str, span: Span) -> None:
        if match(key, NUMERIC_KEYS) and re.fullmatch(_NUMBER, value):
            self._take_number(key, value, span)
        elif key == "notes":
            self.notes.append(value)
        else:
            self.set(key, value, span)

    def _take_number(self, word: str, number: str, span: Span) -> None:
        key, number = NUMERIC_KEYS.get(match(word, NUMERIC_KEYS) or ""), re.sub("[ ,]", "", number)
        if re.search(r"\.\d{3}(?!\d)", number):
            raise UnreadableLine(span, "that may be thousands, or a fraction. Leave out the point.")
        if key is None:
            self.notes.append(self._text[slice(*span)])
        elif key in ABILITIES and number[0] in "+-−":
            self.set(f"saves.{key}", number, span)
        elif key == "hp" and "/" in number:
            left, _, most = number.partition("/")
            if float(left.replace("−", "-")) > float(most):
                hint = "put the hit points that are left first, as in 20/34 hp."
                raise UnreadableLine(span, hint)
            self.set("hp", left, span)
            self.set("max_hp", most, span)
        else:
            self.set(key, number, span)

    def _extend(self, key: str, items: list[str]) -> None:
        """Add to a list, which `key=value` may have begun as text."""
        so_far = self._keys.get(key, [])
        self._keys[key] = [*(so_far.split(",") if isinstance(so_far, str) else so_far), *items]

    def _take_note(self, span: Span) -> None:
        """Keep words such as "human fighter" as notes, unless they may be a typo or a creature."""
        words, before = self._text[slice(*span)], self._text[: span[0]].rstrip(" ")
        if before.count("(") > before.count(")"):
            is_note = not re.match(r"\d+(?: |$)", words)
            # A phrase such as "hide armor" or "raised in the north" is no mistyped figure.
            may_be_typo = " " not in words or re.search(r"\d", words)
        else:
            is_set_apart = _BREAK.match(before[-1:]) and words[0].isalpha()
            is_note = self._creature.has_body and bool(is_set_apart or not re.search(r"\d", words))
            may_be_typo = True
            if zone := re.match(r"(?i)in (?:the )?(.+)", words):
                raise UnreadableLine(span, str(unknown(zone[1], self._zones, "zone")))
        negates = _NEGATION.search(words) and self._figure_at(end_of(_SPACES, self._text, span[1]))
        if negates or not is_note or (may_be_typo and _intended(words)):
            raise UnreadableLine(span, f"cannot read {quoted(words)}. {_hint(words)}")
        self.notes.append(words)


def end_of(pattern: re.Pattern[str], text: str, place: int) -> int:
    """Return where a match of the pattern that begins at `place` ends, or `place` if none does."""
    found = pattern.match(text, place)
    return found.end() if found else place


def _is_plural(name: str) -> bool:
    return singular(name) != name


def _hint(words: str) -> str:
    """Return advice on words that are neither a figure nor a note."""
    intended = _intended(words)
    if words.isdecimal():
        return f'Say what it is, as in "{words} hp".'
    if _NEGATION.search(words):
        return "Leave out any figure that does not apply."
    if intended and not match(intended, words.split()):
        return f"Did you mean {quoted(intended)}?"
    if intended in NUMERIC_KEYS:
        return f'Give it one whole number, as in "{intended} 12".'
    return "Put each creature on a line of its own, and any notes in parentheses."


def _intended(words: str) -> str | None:
    """Return the keyword that one of the words spells or misspells, or None."""
    if synonym := _SYNONYMS.get(fold(words)):
        return synonym
    for word in re.findall(r"[^\W\d]{2,}", words):
        anagrams = (k for k in ("hp", "ac", *_TIERS) if sorted(fold(k)) == sorted(fold(word)))
        tier = re.fullmatch(r"([TLMHX])S\w?", word.upper()) if re.search(r"\d", words) else None
        alike = (known for known in _KEYWORDS if known[0] == word[0].lower() and len(word) > 2)
        if found := next(anagrams, None) or nearest(word, alike, 0.8) or (tier and f"{tier[1]}SR"):
            return found
    return None
