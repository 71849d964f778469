"""Parses dice notation as Roll20, Foundry, Avrae and rulebooks write it."""

import math
import re
from collections.abc import Callable, Collection
from functools import cache, lru_cache
from typing import Annotated, Any, cast

from petard.dice.expression import FATE, Chain, Cut, Operator, Pool, Term, bounds, pools
from petard.parsing.refusals import Refused, at
from petard.parsing.values import checked
from petard.parsing.words import quoted

LONGEST = 1000
DEEPEST = 30
MOST_DICE = 100_000
MOST_SIDES = 1_000_000
LARGEST_TOTAL = 10**12

_LOOKALIKES = str.maketrans(
    dict.fromkeys("−‐‑‒–—", "-")
    | dict.fromkeys("·∗", "*")
    | {"÷": "/", "≥": ">=", "≤": "<=", "\u200b": "", "\ufeff": ""}
)
_PASTED = re.compile(r"^\s*[/!](?:gmroll|roll|gmr|r)(?![a-ce-z])|#.*", re.DOTALL)
# Brackets that hold only arithmetic, as in [+5], are not a label, so they are refused.
LABEL = re.compile(r"\[(?![-+*×/ dw]*\d[-+*×/\d dw]*\])([^\[\]]*)\]")
_MODIFIER = r"ro|rr|r|xo|x|!!?|e|k[hl]?|[dp][hl]|d|min?|max?|c[sf]|(?=[<>=])"
_TIMES = r"[*×x/]"
_RANGE = re.compile(r"(\d+) ?- ?(\d+)$|(\d+)-(\d+) ?[+×x]")
# Text that would parse as arithmetic, but means something else in rulebooks.
_NOT_ARITHMETIC = {
    r"/ ?1\d ?- ?20(?!\d| ?[dw])|/ ?[x×*]|[-+] ?\d+/20(?!\d| ?[dw])": (
        "that is a critical range or multiplier. Leave it out, and give only the dice."
    ),
    r"(?<![\w)])1/2 ?[dw]\d": "that is half a die. Write it like 1d3, or 1d6/2.",
    r"\d ?/ ?\+": "that is a list of bonuses. Give one at a time.",
    r"[dw][\d%]*(?: ?[-+] ?\d+ [x×]|[-+]\d+ [x×] )\d+(?!\d| ?[dw])": (
        "it is unclear what is multiplied. Use brackets and *, as in (1d4+1)*10, "
        "or leave out a critical multiplier."
    ),
}
_SUSPECT = re.compile(r"[/x×]")
_CUTS: dict[str, Cut] = {
    **dict.fromkeys(("k", "kh"), "kh"),
    **dict.fromkeys(("d", "dl", "pl"), "dl"),
    **dict.fromkeys(("dh", "ph"), "dh"),
    "kl": "kl",
}


@lru_cache(maxsize=4096)
def parse(text: str) -> Term:
    """Return the parsed notation. Refuse text that is unclear, or that tools read differently."""
    with at(quoted(text)):
        if len(text) > LONGEST:
            raise Refused(f"dice notation can be at most {LONGEST:,} characters long.")
        plain = unlabelled(normalized(text))
        _check_meaning(plain)
        term = _Parser(plain).whole()
        _check_size(term)
    return term


def _valid(text: str) -> str:
    parse(text)
    return text


Notation = Annotated[str, checked(_valid)]


def labels(text: str) -> list[str]:
    """Return the text of each label in some notation.

    >>> labels("2d6[fire] + 3")
    ['fire']
    """
    return LABEL.findall(text)


def normalized(text: str) -> str:
    """Return notation in lower case with standard signs, without its chat command or note."""
    text = _PASTED.sub("", text.translate(_LOOKALIKES).lower()).strip()
    if text.startswith("[[") and text.endswith("]]"):
        text = _PASTED.sub("", text[2:-2])
    return text


def unlabelled(text: str) -> str:
    """Return notation without its labels."""
    return " ".join(LABEL.sub(" ", text).split())


def _check_meaning(plain: str) -> None:
    if found := _RANGE.match(plain):
        low, high = (int(number) for number in found.groups() if number)
        if low < high:
            dice = (
                f"{low}d{high // low}"
                if low and not high % low
                else f"1d{high - low + 1}{low - 1:+}"
            )
            raise Refused(f"{low}-{high} is a range. Write the dice that give it, such as {dice}.")
    if _SUSPECT.search(plain):
        for pattern, message in _NOT_ARITHMETIC.items():
            if re.search(pattern, plain):
                raise Refused(message)


def _check_size(term: Term) -> None:
    dice, endless = 0.0, False
    for pool in pools(term):
        each, endless = 1.0, endless or bool(pool.explode)
        for again, once in (pool.reroll, pool.reroll_once), (pool.explode, pool.explode_once):
            if not again:
                continue
            clear = len(pool.faces) - len(again)
            if not clear and not once:
                raise Refused(f"{pool.text} would never end. Leave it a face that stops it.")
            each += len(again) / (len(pool.faces) if once else clear)
        dice += pool.count * each
    if dice > MOST_DICE:
        raise Refused(f"that is about {dice:,.0f} dice, and the limit is {MOST_DICE:,}.")
    low, high = sorted(map(abs, bounds(term)))
    if low > LARGEST_TOTAL or (high > LARGEST_TOTAL and not (endless and high == math.inf)):
        raise Refused(f"the total could pass the limit of {LARGEST_TOTAL:,}.")


@cache
def _token(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(\s*)({pattern})", re.ASCII)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.depth = 0

    def peek(self, pattern: str) -> re.Match[str] | None:
        return _token(pattern).match(self.text, self.position)

    def take(self, pattern: str) -> str | None:
        found = self.position < len(self.text) and _token(pattern).match(self.text, self.position)
        if not found:
            return None
        self.position = found.end()
        return found[2]

    def number(self) -> int | None:
        digits = self.take(r"\d+")
        return None if digits is None else int(digits)

    def error(self, expected: str) -> Refused:
        rest = self.text[self.position :].strip()
        where = f"cannot read {quoted(rest)}" if rest else "it stops short"
        return Refused(f"{where}: expected {expected}. Dice look like 2d6+3 or 4d6kh3.")

    def whole(self) -> Term:
        term = self.sum()
        if self.text[self.position :].strip():
            raise self.error("+, -, * or /, or # before a note")
        return term

    def sum(self) -> Term:
        return self.chain("[-+]", self.product)

    def product(self) -> Term:
        return self.chain(_TIMES, self.signed)

    def chain(self, signs: str, operand: Callable[[], Term]) -> Term:
        first = operand()
        rest = []
        while sign := self.take(signs):
            term = operand()
            low, high = bounds(term) if sign == "/" else (1, 1)
            if low <= 0 <= high:
                raise Refused("this could divide by zero.")
            rest.append((cast(Operator, "*" if sign in "x×" else sign), term))
        return Chain(first, tuple(rest)) if rest else first

    def signed(self) -> Term:
        negative = False
        while sign := self.take("[-+]"):
            negative ^= sign == "-"
        term = self.atom()
        if not negative:
            return term
        return -term if isinstance(term, int) else Chain(0, (("-", term),))

    def atom(self) -> Term:
        start = self.position
        number = self.number()
        if self.take("[dw]"):  # German dice are Würfel.
            return self.pool(start, 1 if number is None else number)
        if self.peek(r"\("):
            return self.bracket() if number is None else self.stat_block(number)
        if number is None:
            raise self.error("a number or dice")
        return number

    def bracket(self) -> Term:
        self.take(r"\(")
        self.depth += 1
        if self.depth > DEEPEST:
            raise Refused(f"brackets can be at most {DEEPEST} deep.")
        term = self.sum()
        if not self.take(r"\)"):
            raise self.error("a closing bracket")
        self.depth -= 1
        return term

    def stat_block(self, average: int) -> Term:
        """Parse the dice of `8 (2d6 + 1)`. Refuse `2(1d6)`, which may mean twice the dice."""
        leeway = 0.25 if self.text[self.position].isspace() else 0
        term = self.bracket()
        middle = sum(bounds(term)) / 2
        if not pools(term) or not abs(middle - min(average, LARGEST_TOTAL)) <= max(
            0.5, leeway * abs(middle)
        ):
            raise Refused(
                f"{average} is not the average of those dice. Leave it out, put + after it to "
                f"add, or to multiply write {average} * (...)."
            )
        return term

    def pool(self, start: int, count: int) -> Pool:
        if count > MOST_DICE:
            raise Refused(f"that is too many dice. The limit is {MOST_DICE:,}.")
        if self.peek(r"(?<=\d[dw])[-+*×x]|(?<=\d[dw] )[-+*×x]"):  # GURPS writes 3d+2.
            return Pool(f"{count}d6", count, range(1, 7))
        faces = self.faces()
        modifiers: dict[str, Any] = {}
        words = []
        while found := self.peek(_MODIFIER):
            word = found[2]
            if word.startswith("x") and self.multiplies(faces):
                break
            if word == "d" and self.peek(r"(?<=\s)d\s*\d"):  # These are more dice, not a drop.
                break
            self.position = found.end()
            words.append(word)
            for key, value in self.modifier(word, faces).items():
                modifiers[key] = _joined(key, modifiers[key], value) if key in modifiers else value
        pool = Pool("".join(self.text[start : self.position].split()), count, faces, **modifiers)
        if "cs" in words:
            self.check_counting(pool)
        # Compounding adds a die's explosions into it, which gives the same plain total.
        if "!!" in words and len(words) > 1:
            raise Refused("!! compounds, which Petard reads only with no other modifier.")
        if count and not pool.explode and not pool.kept(count):
            raise Refused(f"{pool.text} keeps no dice. To add dice, put + between them.")
        return pool

    def check_counting(self, pool: Pool) -> None:
        """Refuse an ambiguous `cs`: Foundry counts successes, and Roll20 marks criticals."""
        one_die, bonus = len(pool.kept(pool.count)) == 1, bool(self.peek("[-+]"))
        foundry = "cs>=" in pool.text or "cs<=" in pool.text
        if (one_die and bonus) if foundry else (one_die or bonus or not pool.successes):
            raise Refused(
                "cs marks criticals in Roll20 and counts successes in Foundry. "
                "Leave it out, or to count write >= or <= with no cs."
            )

    def faces(self) -> range:
        word = self.take(r"\d+|[f%]")
        if word is None:
            raise self.error("the number of sides")
        if word == "f":
            return FATE
        sides = 100 if word == "%" else int(word)
        if not 1 <= sides <= MOST_SIDES:
            raise Refused(f"a die has 1 to {MOST_SIDES:,} sides.")
        return range(1, sides + 1)

    def multiplies(self, faces: range) -> bool:
        """Return whether an `x` after dice means times, and not Foundry's explode."""
        found = self.peek(r"x\s*(?:(\(|\d*\s*d\s*\d)|(\d+))")
        if found is None:
            return False
        gap, _, more_dice, number = found.groups()
        if gap or more_dice or int(number) not in faces:
            return True
        raise Refused(
            f"x{number} means two things. Write *{number} to multiply, "
            f"or !{number} to explode on {number}."
        )

    def modifier(self, word: str, faces: range) -> dict[str, Any]:
        if word in _CUTS:
            number = self.number()
            return {"cuts": ((_CUTS[word], 1 if number is None else number),)}
        if word.startswith("m"):
            limit = self.number()
            if limit is None:
                raise self.error(f"a number after {word}")
            return {"floor" if word.startswith("mi") else "cap": limit}
        if word.startswith("r"):
            chosen = self.condition(faces, faces[0])
            if word == "r" and chosen:
                raise Refused(
                    "a bare r means two things. Write ro to reroll once, "
                    "or rr to reroll until clear."
                )
            return {"reroll": chosen, "reroll_once": word == "ro"}
        if word == "cf":
            raise Refused(
                "cf marks fumbles in Roll20 and counts failures in Foundry. Leave it out."
            )
        if word in ("cs", ""):
            return {"successes": self.condition(faces, faces[-1], strict=word == "cs")}
        return {"explode": self.condition(faces, faces[-1]), "explode_once": word == "xo"}

    def condition(self, faces: range, usual: int, strict: bool = False) -> range:
        sign, number = self.take("[<>]=?|="), self.number()
        if number is None and sign:
            raise self.error(f"a number after {sign}")
        number = usual if number is None else number
        if sign in ("<", ">"):
            beyond = number + (1 if sign == ">" else -1)
            if strict:
                number = beyond
            elif number in faces and beyond in faces:
                raise Refused(
                    f"{sign}{number} includes {number} in some tools and not in others. "
                    f"Write {sign}={number} or {sign}={beyond}."
                )
        low = faces.start if sign in ("<", "<=") else max(number, faces.start)
        high = faces[-1] if sign in (">", ">=") else min(number, faces[-1])
        return range(low, high + 1)


def _joined(key: str, earlier: Any, later: Any) -> Any:
    """Return the combined value of a modifier that is given twice, as in ro1ro2 or dl1dh1."""
    if key == "cuts":
        [(cut, _)] = later
        if any(cut == other or cut[0] == other[0] == "k" for other, _ in earlier):
            raise Refused(
                "tools differ on chained keeps and drops. Keep once, or drop from each end, "
                "as in 5d6dl1dh1."
            )
        return earlier + later
    if key in ("reroll", "explode") and not set(earlier) & set(later):
        both: Collection[int] = frozenset(earlier) | frozenset(later)
        return both
    if key.endswith("once") and earlier == later:
        return later
    raise Refused("these modifiers overlap or contradict each other. Keep one of each kind.")
