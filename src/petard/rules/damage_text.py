"""Parses damage as rulebooks print it, and finds the type of each of its parts."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, NamedTuple

from petard.dice.expression import bounds, pools
from petard.dice.notation import LABEL, LONGEST, labels, normalized, parse, unlabelled
from petard.parsing.refusals import Refused, at
from petard.parsing.values import checked
from petard.parsing.words import listed, match, quoted, tidy
from petard.rules.common import DAMAGE_TYPES, damage_type

# A label may be any remark, so it is a type only if it names one of these or starts "type:".
_UNTYPED = "untyped"
_LABELLED_TYPES = (
    *DAMAGE_TYPES,
    *("electricity", "void", "vitality", "spirit", "bleed", "positive", "negative"),
    *("positive energy", "negative energy", "chaotic", "lawful", "good", "evil", _UNTYPED),
)
_INITIALS = {"b": "bludgeoning", "p": "piercing", "s": "slashing"}
_FILLER = re.compile(
    r"\b(?:damage|dmg|points?|of|persistent|splash|precision|(?:non-?)?magical|extra|bonus)\b"
)
# Words that can follow dice but are not types. The last two patterns match mistyped tiers.
_NO_TYPE = re.compile(
    r"str|dex|con|int|wis|cha|mod|prof|sneak|smite|weapon|base|total|crit|critical|half|halved"
    r"|double|doubled|twice|times|each|max|maximi[sz]ed|min|minus|plus|and|adv|advantage|dis"
    r"|disadvantage|reroll|exploding|heal|healing|dice|rounds?|feet|\w?s[dr]\w?|[tlmhx]d?s?d?"
)
_CLAUSE_GAP = re.compile(
    r"(?:,?\s(?:plus|and|&)|(?<=[^\W\d])[,;](?=.*[a-z]))\s"
    r"(?:an? (?:extra|additional) )?(?![^\[]*\])",
    re.I,
)
_CHOICE = re.compile(r"\bor\s+\(?d?\d(?![^\[]*\]).*", re.I)
# Words after a number or a bracket, and outside any label. Dice modifiers are too short to match.
_WORDS = re.compile(
    r"(?:(?<=[^-+*×/(\s])\s|(?<=[\d)]))"
    r"(?!(?:min|max)\b\s*\d)((?:[^\W\d_]{3,}|[bps]\b)(?:[ -][^\W\d_]+)*)\b(?![^\[]*\])",
    re.I,
)


class _Part(NamedTuple):
    text: str
    type: str | None


def damage_notation(text: str) -> str:
    """Return a phrase of damage as labelled notation. Valid notation is returned unchanged.

    >>> damage_notation("7 (2d6) fire damage plus 1d4 cold")
    '7 (2d6)[fire] + 1d4[cold]'
    """
    try:
        parse(text)
    except Refused:
        if len(text) > LONGEST:
            raise
        if choice := _CHOICE.search(text.partition("#")[0]):
            raise Refused(
                f"{quoted(text)} gives a choice of damage: {quoted(choice[0].strip('. '))}. "
                "Give only one, and make the other an attack of its own."
            ) from None
        with at(quoted(text)):
            text = _labelled(text)
        parse(text)
    if re.search(r"/ ?\d* ?[dw]", unlabelled(normalized(text))):
        raise Refused(f"{quoted(text)} gives a choice of damage, as in 1d8/1d10. Give only one.")
    if "[" in text:
        with at(quoted(text)):
            for label in labels(normalized(text)):
                _check_spelling(label)
            _split(text)
    return text


DamageText = Annotated[str, checked(damage_notation)]


@lru_cache(maxsize=4096)
def typed_parts(notation: str) -> tuple[tuple[str, str | None], ...]:
    """Return the dice and the type of each part of some damage, in the order written.

    Damage of one type or none is a single part, with its text unchanged. An older table may hold
    damage that cannot be split, which is also a single part, with no type.

    >>> typed_parts("1d8 + 4[slashing] + 2d6[fire] + 1d4")
    (('1d8 + 4', 'slashing'), ('2d6', 'fire'), ('1d4', None))
    """
    try:
        return _split(notation)
    except Refused:
        return ((notation, None),)


def _labelled(phrase: str) -> str:
    phrase, sign, note = tidy(phrase).partition("#")
    phrase = re.sub(r"(?i)^hit: ?|\.$", "", phrase.strip())
    phrase = re.sub(r"\[\[([^\[\]]*)\]\]", r"(\1)", phrase)
    clauses = [_WORDS.sub(_label, clause) for clause in _CLAUSE_GAP.split(phrase)]
    for clause in clauses[1:]:
        parse(clause)  # Once joined, a range such as 2-12 would pass for arithmetic.
    if any(map(labels, clauses)):
        # "1d8 plus 2 fire" must not become 1d8 + 2[fire], all of which is fire.
        clauses[:-1] = [each if labels(each) else f"{each}[{_UNTYPED}]" for each in clauses[:-1]]
    return tidy(f"{' + '.join(clauses)} {sign}{note}")


def _label(found: re.Match[str]) -> str:
    words = found[1].lower()
    name = tidy(_FILLER.sub("", words))
    if not name:
        return ""
    if known := _INITIALS.get(name) or match(name, _LABELLED_TYPES):
        return f"[persistent,{known}]" if "persistent" in words else f"[{known}]"
    if " " in name or len(name) < 3 or _NO_TYPE.fullmatch(name):
        raise Refused(
            f"cannot read {quoted(found[1])} as one type of damage. Write it like 2d6 fire, "
            "and put # before a note."
        )
    return f"[type: {damage_type(name)}]"


def _names(label: str) -> list[str]:
    return [tidy(_FILLER.sub("", name)) for name in re.split(r"[,/&]|\bor\b|\band\b", label)]


def _check_spelling(label: str) -> None:
    for name in _names(label):
        if name.isalpha() and not match(name, _LABELLED_TYPES):
            damage_type(name)


def _type(text: str) -> str | None:
    """Return the one type that the labels in `text` name, or None. Refuse several."""
    names: list[str | None] = []
    for label in labels(text):
        if label.startswith("type:"):
            names.append(label.removeprefix("type:").strip())
        else:
            names += [match(name, _LABELLED_TYPES) for name in _names(label)]
    types = list(dict.fromkeys(_canonical(name) for name in names if name))
    if len(types) > 1:
        raise Refused(f"the same dice are {listed(types)}. Give each type its own dice.")
    return types[0] if types else None


def _canonical(name: str) -> str:
    # "electricity" is so close to a known type that it would be refused as a typo.
    return damage_type("electric" if name == "electricity" else name)


def _split(notation: str) -> tuple[tuple[str, str | None], ...]:
    parts: list[_Part] = []
    for part in _parts(normalized(notation)):
        part = _Part(part.text, None if part.type == _UNTYPED else part.type)
        if parts and parts[-1].type == part.type:
            part = _Part(parts.pop().text + part.text, part.type)
        parts.append(part)
    if len(parts) == 1:
        return ((notation, parts[0].type),)
    split = tuple((unlabelled(text).lstrip("+ "), type) for text, type in parts)
    for dice, _ in split:
        parse(dice)
    return split


def _parts(text: str) -> list[_Part]:
    """Return the parts of a sum. Each but the first starts with its sign."""
    # An x after a bracket multiplies, so a sign after it does not start a new term.
    masked = re.sub(r"(?<=\))(\s*)x", r"\1*", _masked(text))
    signs = [found.start(1) for found in re.finditer(r"[^-+*×/\s]\s*([-+])", masked)]
    parts: list[_Part] = []
    for start, end in pairwise([0, *signs, len(text)]):
        for term in _term(text[start:end]):
            if parts and _belongs(term, parts[-1]):
                before = parts.pop()
                term = _Part(before.text + term.text, before.type or term.type)
            parts.append(term)
    return parts


def _belongs(term: _Part, before: _Part) -> bool:
    """Return whether a term belongs to the part before it, as a constant or a penalty does."""
    sign = _masked(term.text).replace(" ", "")
    subtracted, has_dice = sign.startswith(("-", "+-")), _has_dice(term.text)
    if term.type and term.type != before.type and subtracted and (before.type or has_dice):
        raise Refused(f"{term.type} damage can only be taken away from {term.type} damage.")
    if term.type and before.type:
        return term.type == before.type
    return subtracted or not has_dice or not (before.type or _has_dice(before.text))


def _term(text: str) -> list[_Part]:
    """Return the parts of a product. It has several only if they are inside its brackets."""
    masked = _masked(text)
    spans = [found.span() for found in re.finditer("_+", masked)]
    outer = _type("".join(c for c, mark in zip(text, masked, strict=True) if mark != "_"))
    inner = {(a, b): _parts(text[a:b]) for a, b in spans if labels(text[a:b])}
    inner = {span: parts for span, parts in inner.items() if any(part.type for part in parts)}
    types = {part.type or outer for parts in inner.values() for part in parts}
    if len(types | {outer} - {None}) <= 1:
        return [_Part(text, next(iter(types), outer))]
    ((start, end), parts), *others = inner.items()
    before, after = unlabelled(text[:start]), unlabelled(text[end:])
    before = re.sub(r"\d+ ?\($", "(", before)  # a stat block's average
    factor = parse(f"{before}1{after}")
    if others or len(parts) == 1 or "/" in masked or pools(factor) or bounds(factor)[0] < 0:
        raise Refused(
            "these types cannot be told apart. Write each as its own term, "
            "such as 1d8[slashing]/2 + 2d6[fire]/2."
        )
    before = before.lstrip("+ ")
    if before + after == "()":
        return [_Part(f" + {part.text.lstrip('+ ')} ", part.type or outer) for part in parts]
    return [
        _Part(f" + {before}{unlabelled(part.text).lstrip('+ ')}{after} ", part.type or outer)
        for part in parts
    ]


def _has_dice(text: str) -> bool:
    return bool(pools(parse(unlabelled(text))))


def _masked(text: str) -> str:
    """Return `text` with labels masked by spaces, and the insides of brackets by underscores."""
    depth, marks = 0, []
    for character in LABEL.sub(lambda label: " " * len(label[0]), text):
        depth -= character == ")"
        marks.append("_" if depth else character)
        depth += character == "("
    return "".join(marks)
