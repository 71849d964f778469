"""Reads the weapons, armors or other things to compare from a CSV file."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple, Self

from msgspec import Struct

from petard.parsing.refusals import Refused, at
from petard.parsing.values import fields
from petard.parsing.words import fold, listed, match, quoted, tidy

LARGEST_FILE = 1_000_000

# A workbook is recognized only so that its refusal can say to save it as CSV.
_SUFFIXES = ".csv", ".tsv", ".xlsx", ".xls", ".ods"
_OTHER_HEADINGS = {
    "damage": ("dice",),
    "expression": ("dice", "roll", "damage"),
    "layers": ("armor", "armour", "rating", "resistance"),
    "structures": ("material", "wall"),
    "bonus": ("demolition",),
}
_PLACE = re.compile(r"\b(outer|middle|inner)\b|\d+$", re.IGNORECASE)
_TIER = re.compile(r"([tlmhx])(?:s[dr])?|(t)issue|(l)ight|(m)edium|(h)eavy|e(x)tra-?heavy")
_TIER_UNITS = {"damage": "SD", "layers": "SR"}


class Row(NamedTuple):
    name: str
    value: str
    other_keys: dict[str, str]
    """The values that the row's other columns give to other keys of the question."""


class Spreadsheet(Struct, frozen=True):
    """The text of a CSV file, whose first row holds headings and whose first column holds names."""

    name: str
    text: str

    @classmethod
    def open(cls, path: Path) -> Self:
        """Return the spreadsheet in a file, or refuse it."""
        with at(path.name):
            try:
                if path.stat().st_size > LARGEST_FILE:
                    raise Refused(
                        f"it is over {LARGEST_FILE:,} bytes. Keep only the rows to compare."
                    )
                return cls(path.name, path.read_text("utf-8-sig", "replace"))
            except OSError as error:
                raise Refused(f"cannot read it: {error.strerror}.") from None

    def rows(self, kind: type[Struct], key: str, is_list: bool) -> list[Row]:
        """Return each row's value for `key` of a question. A list may take several columns."""
        headings, *lines = self._cells()
        if any(any(line[len(headings) :]) for line in lines):
            raise Refused("a row is longer than the first. Put quotes around a cell with a comma.")
        own = _columns_for(kind, key, headings, is_list)
        others = {
            column: name
            for column, heading in enumerate(headings)
            if column and column not in own and (name := _key_named(kind, heading))
        }
        tiers = [column for column, heading in enumerate(headings) if fold(heading) == "tier"]
        rows = []
        for line in lines:
            line += [""] * (len(headings) - len(line))
            tier = line[tiers[0]] if tiers else ""
            items = [_with_tier(line[column], tier, key) for column in own if line[column]]
            other_keys = {name: line[column] for column, name in others.items() if line[column]}
            rows.append(Row(line[0], " + ".join(items) or ("none" if is_list else ""), other_keys))
        return rows

    def _cells(self) -> list[list[str]]:
        if "\ufffd" in self.text or "\0" in self.text:
            raise Refused("this is not UTF-8 text. Save it again as CSV UTF-8.")
        text = self.text.lstrip("\r\n")
        # Spreadsheets separate cells with semicolons where a comma is the decimal mark.
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        reader = csv.reader(io.StringIO(text, None), delimiter=delimiter, skipinitialspace=True)
        try:
            lines = [[tidy(cell) for cell in line] for line in reader]
        except csv.Error as error:
            raise Refused(f"cannot read it as CSV: {error}.") from None
        return [line for line in lines if any(line)] or [[""]]


def is_file_name(value: object) -> bool:
    """Return whether a typed value is the name of a spreadsheet."""
    return isinstance(value, str) and value.strip().lower().endswith(_SUFFIXES)


def _key_named(kind: type[Struct], heading: str) -> str | None:
    keys = {
        field.hints["alias"]: key for key, field in fields(kind).items() if "alias" in field.hints
    }
    keys |= {key: key for key in fields(kind)}
    return keys.get(match(heading, keys) or "")


def _columns_for(kind: type[Struct], key: str, headings: list[str], is_list: bool) -> list[int]:
    """Return the columns that hold the values. The column of names is the last resort."""

    def columns(spellings: tuple[str, ...]) -> list[int]:
        return [
            column
            for column, heading in enumerate(headings)
            if _key_named(kind, heading) == key
            or match(_PLACE.sub("", heading).strip() if is_list else heading, spellings)
            or (is_list and match(heading, ("outer", "middle", "inner")))
        ]

    own = key, key.removesuffix("s")
    exact, loose = columns(own), columns(own + _OTHER_HEADINGS.get(key, ()))
    found = [n for n in exact if n] or [n for n in loose if n] or loose
    if not found:
        has = listed(map(quoted, headings))
        raise Refused(f"its first row needs the heading {quoted(key)}, and has {has}.")
    if len(found) > 1 and not is_list:
        raise Refused(f"more than one column gives the {key}. Keep one.")
    return found


def _with_tier(value: str, tier: str, key: str) -> str:
    """Return damage or a rating with the Resistance tier that has a column of its own.

    >>> _with_tier("2d8", "Light", "damage"), _with_tier("5 MSR", "2", "layers")
    ('2d8 LSD', '5 MSR')
    """
    found, unit = _TIER.fullmatch(fold(tier)), _TIER_UNITS.get(key)
    if not (found and unit) or re.search(r"[TLMHX]S[DR]\b|^none$", value, re.IGNORECASE):
        return value
    return f"{value} {''.join(found.groups('')).upper()}{unit}"
