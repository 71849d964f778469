"""Lists what is waiting to be decided."""

from petard.narration.abridging import FEW
from petard.narration.lines import Line
from petard.narration.story import public_name_notes
from petard.parsing.words import sample, spoken
from petard.scene.decisions import Decision

MOST_DECISIONS = 20
MOST_ALIKE = 6


def to_decide(decisions: list[Decision]) -> list[Line]:
    """Return the lines that list what is waiting to be decided, with like ones together."""
    groups = like_decisions(decisions)
    lines = [_owed(group) for group in groups[:MOST_DECISIONS]]
    for secret in False, True:
        if more := sum(len(g) for g in groups[MOST_DECISIONS:] if g[0].secret == secret):
            lines.append(Line(f"And {more} more.", "secret" if secret else "owed"))
    shown = [each for group in groups[:MOST_DECISIONS] for each in group[: MOST_ALIKE + 1]]
    lines += public_name_notes({each.name: each.known_as for each in shown if each.known_as})
    secret = all(each.secret for each in decisions)
    return [Line("To decide", "secret" if secret else "heading"), *lines] if lines else []


def like_decisions(decisions: list[Decision]) -> list[list[Decision]]:
    """Return the decisions in groups, of one each unless several are about the same state."""
    alike: dict[object, list[Decision]] = {}
    for each in decisions:
        state = each.text.removeprefix(spoken(each.known_as or each.name))
        key = (state, each.actions, each.secret, each.advice) if state.startswith(" is ") else each
        alike.setdefault(key, []).append(each)
    return [
        group
        for found in alike.values()
        for group in ([found] if len(found) > FEW else [[each] for each in found])
    ]


def decision_text(alike: list[Decision]) -> str:
    """Return the words for a group of like decisions."""
    first, *others = alike
    names = sample([spoken(each.known_as or each.name) for each in others], MOST_ALIKE)
    return f"{first.text} So are {names}." if others else first.text


def _owed(alike: list[Decision]) -> Line:
    actions = f"[{', '.join(alike[0].actions)}]"
    text = " ".join(filter(None, [decision_text(alike), alike[0].advice, actions]))
    return Line(text, "secret" if alike[0].secret else "owed")
