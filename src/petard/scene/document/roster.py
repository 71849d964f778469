"""A list of creatures for quick entry: its headings, its lines, and rows pasted from a sheet."""

import csv
import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from petard.parsing.refusals import Refused
from petard.parsing.words import find, fold, match, quoted, tidy
from petard.scene.document.creature_line import (
    LIST_KEYS,
    NUMERIC_KEYS,
    SIDES,
    CreatureLine,
    LineReader,
    UnreadableLine,
    any_of,
    end_of,
)
from petard.scene.document.entries import keys_of

MOST_LINES = 200
LONGEST_LINE = 500

_DELIMITERS = "\t|;,"
_BULLET = re.compile(r"[\s|]*(?:(?:[-–—•·+>]|\[[ xX]\]|\d+[.)](?=\s))\s*)*")
_SIDE_HEADING = re.compile(
    rf"[#= ]*(?:the |my |our )?({any_of(SIDES)})[= ]*(?::\s*|[{_DELIMITERS} ]*$)", re.IGNORECASE
)
_DECORATION = re.compile(r"[*`\ufeff\u200b]|[^\S\t]")
_TIMES = re.compile(r"^([^*]*\w ?)\*(?= ?\d[^*]*$)")
"""A line's only asterisk, between a name and a count."""
_NAME_COLUMNS = "charactername", "character", "name", "creature", "monster"
_COLUMN_ALIASES = {
    **dict.fromkeys(("current", "hp current", "hp left", "hp now"), "hp"),
    **dict.fromkeys(("max", "maximum", "hp maximum", "maximum hp"), "max hp"),
    "armour": "armor",
}
"""Headings that are clear in a sheet, and would not be on a line."""


def lines_in(text: object) -> list[str]:
    """Return the lines of some text, or of a list of texts."""
    parts: list[Any] = list(text) if isinstance(text, list | tuple) else [text]
    if not all(isinstance(part, str) for part in parts):
        raise Refused(f'expected lines of text, such as "6 goblins", not {quoted(text)}.')
    lines = "\n".join(parts).encode(errors="replace").decode().splitlines()
    if (count := sum(bool(line.strip()) for line in lines)) > MOST_LINES:
        raise Refused(f"that is {count:,} lines. Add at most {MOST_LINES} at a time.")
    return lines


class _Headings(NamedTuple):
    """A sheet's row of column headings."""

    delimiter: str
    columns: list[str]


class Roster:
    """Reads lines in order. A heading sets the side of the lines below, or names their columns."""

    def __init__(self, zones: Collection[str] = (), lines: Iterable[str] = ()) -> None:
        """`lines` are all that will be read. A sheet's title is known only by the rows below it."""
        self._first_headings = next(filter(None, map(_headings_in, filter(None, lines))), None)
        self._zones = zones
        self._side: str | None = None
        self._headings: _Headings | None = None

    def read(self, line: str) -> CreatureLine | None:
        """Return the creature on a line, or None for a heading, a comment or a blank.

        >>> Roster().read("3 marines 20 hp").keys
        {'count': 3, 'hp': '20'}
        """
        if len(line) > LONGEST_LINE:
            too_long = f"a line can have at most {LONGEST_LINE} characters."
            raise UnreadableLine((0, len(line)), too_long)
        # Each character stays where it is, so that a fault can be marked in the line as typed.
        text = _DECORATION.sub(" ", _TIMES.sub(r"\1×", line)).rstrip(" ")
        start = end_of(_BULLET, text, 0)
        if heading := _SIDE_HEADING.match(text, start):
            self._side, start = SIDES[find(heading[1], SIDES, "side")], heading.end()
        elif headings := _headings_in(line):
            if _name_column(headings.columns) is None:
                raise UnreadableLine((0, len(text)), "one of these headings must be Name.")
            self._headings = headings
            return None
        elif text.startswith(("#", "//", "sep="), start) or self._is_title(text):
            # Under another heading, the party's list is over.
            self._side = self._side and "other"
            return None
        if line.startswith("```") or not re.search(r"[^\W_]", text[start:]):
            return None
        if self._headings and (self._headings.delimiter in text or text.startswith('"')):
            creature = self._read_row(text, *self._headings)
        else:
            reader = LineReader(self._zones)
            reader.read_line(text.rstrip(), start)
            creature = reader.finish()
        if creature and self._side:
            creature.keys.setdefault("side", self._side)
        return creature

    def _is_title(self, text: str) -> bool:
        """Return whether a line ends with a colon, or is a sheet's row above its headings."""
        if text.rstrip().endswith(":"):
            return True
        if self._headings or not self._first_headings:
            return False
        cells, _ = _cells(text, self._first_headings.delimiter)
        return len(cells) == len(self._first_headings.columns) and "" in cells

    def _read_row(self, text: str, delimiter: str, columns: list[str]) -> CreatureLine | None:
        """Return the creature in a row, or None for a row of totals."""
        (cells, runs_on), whole = _cells(text, delimiter), (0, len(text))
        if runs_on:
            raise UnreadableLine(whole, "a quoted cell runs on past this line. Keep it to one.")
        if any(cells[len(columns) :]):
            raise UnreadableLine(whole, "this row has more cells than there are headings.")
        row = list(zip(columns, cells + [""] * len(columns), strict=False))
        _, name = row.pop(_name_column(columns) or 0)
        if not name:
            raise UnreadableLine(whole, "this row has no name.")
        if fold(name) in ("total", "totals", "grandtotal", "sum", "average"):
            return None
        reader = LineReader(self._zones)
        try:
            reader.read_line(name)
            for column, cell in row:
                if fold(cell) not in ("", "n/a", "na"):
                    _read_cell(reader, column, cell)
            creature = reader.finish()
        except UnreadableLine as fault:
            fault.span = whole
            raise
        creature.span = whole
        return creature


def _headings_in(line: str) -> _Headings | None:
    """Return the column headings that a line holds, or None if it is not a row of them."""
    text = _DECORATION.sub(" ", line[:LONGEST_LINE])
    delimiter = next((each for each in _DELIMITERS if each in text), "")
    cells = _cells(text, delimiter)[0] if delimiter else []
    has_digits, has_name = re.search(r"\d", text), _name_column(cells) is not None
    if has_digits and not has_name:
        return None
    figures = sum(bool(_figure_word(cell)) for cell in cells)
    # "Monster, 34 hp" is a creature, and "Class, HP, AC" is a row of headings that lacks one.
    is_headings = (figures or not has_digits) if has_name else figures > 1
    return _Headings(delimiter, cells) if is_headings else None


def _read_cell(reader: LineReader, column: str, cell: str) -> None:
    key = _key_of(column)
    if word := _figure_word(column):
        # A cell holds one number, so its spaces part thousands and a lone comma marks decimals.
        cell = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", cell)
        cell = re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", cell)
        cell = re.sub(rf"(?i)(?<=\d) ?{word}$", "", cell)
        reader.read_figures(f"{word} {cell}")
    elif key == "notes":
        reader.notes.append(cell)
    elif key and key != "number":  # A column of that name may be a count, or a row's number.
        reader.set(key, cell, (0, 0))
    else:
        reader.notes.append(f"{column} {cell}".strip())


def _cells(text: str, delimiter: str) -> tuple[list[str], bool]:
    """Return a row's cells, and whether a quote is still open at its end."""
    rows = csv.reader([text, ""], delimiter=delimiter, skipinitialspace=True)
    return [tidy(cell) for cell in next(rows)], rows.line_num > 1


def _name_column(headings: list[str]) -> int | None:
    folded = list(map(fold, headings))
    return next((folded.index(name) for name in _NAME_COLUMNS if name in folded), None)


def _spellings(heading: str) -> list[str]:
    """Return a heading with the words in its parentheses, as in "HP (max)", and then without."""
    heading = heading.replace(".", "")
    forms = re.sub(r"[()]", " ", heading), heading.partition("(")[0]
    return [_COLUMN_ALIASES.get(match(form, _COLUMN_ALIASES) or "", form) for form in forms]


def _figure_word(heading: str) -> str | None:
    """Return the word that a line would use for a column's number or list, or None."""
    words = (match(form, [*NUMERIC_KEYS, *LIST_KEYS]) for form in _spellings(heading))
    return next(filter(None, words), None)


def _key_of(heading: str) -> str | None:
    keys = (match(form, keys_of("creature")) for form in _spellings(heading))
    return next(filter(None, keys), None)
