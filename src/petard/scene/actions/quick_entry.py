"""Quick entry, which adds creatures from one line each and can preview how lines are read."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Struct

from petard.dice import Dice
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import about, nested
from petard.parsing.words import fold, match, quoted, singular
from petard.scene import preset_lookup
from petard.scene.actions.base import Action
from petard.scene.actions.editing import add_creatures
from petard.scene.document.entries import kinds_of
from petard.scene.document.game_defaults import with_game_defaults
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.things import PARTY, Creature

if TYPE_CHECKING:
    from petard.scene.document.creature_line import CreatureLine, UnreadableLine

NO_ONE = 'there is no one in it to add. Write lines like "Ilse 34 hp".'


class LinePreview(Struct, frozen=True):
    """The creatures that one line would add, or its error and where. A heading has neither."""

    number: int
    line: str
    creatures: dict[str, Creature] = {}
    fault: Refused | None = None
    span: tuple[int, int] = (0, 0)


class Enter(Action, frozen=True):
    """Add creatures, one line each: a name, with or without a count, and then any figures.

    Lines under a heading "Party:" are the party. If one line cannot be read, none is added.

    Example: "Party: Ilse 34 hp" "Enemies:" "6 goblins 7 hp" "3 marines 20 hp 5 LSR"
    """

    arguments = ("lines",)
    lines: Annotated[Any, about("A line for each creature or group", lines=True)]
    party: Annotated[
        Literal["none", "named", "all"],
        about("Who joins the party if a line does not say; named skips groups and monsters"),
    ] = "none"

    def run(self, play: Play) -> None:
        for number, line, parsed in self._parsed_lines(play.scene):
            with at(f"line {number}, {quoted(line.strip())}"):
                if isinstance(parsed, Refused):
                    raise parsed
                if parsed:
                    self._add(play, parsed)
        if not play.events:
            raise Refused(NO_ONE)

    def previews(self, scene: Scene) -> list[LinePreview]:
        """Return a preview of each line that is not blank. The scene does not change."""
        previews = []
        for number, line, parsed in self._parsed_lines(scene):
            if parsed is None or isinstance(parsed, Refused):
                previews.append(
                    LinePreview(number, line, {}, parsed, parsed.span if parsed else (0, 0))
                )
                continue
            play = Play(scene, Dice.seeded(0))
            try:
                names = self._add(play, parsed)
            except Refused as fault:
                span = (0, len(line)) if fault.field else parsed.span
                previews.append(LinePreview(number, line, {}, fault, span))
            else:
                scene = play.scene
                previews.append(LinePreview(number, line, {n: scene.creatures[n] for n in names}))
        return previews

    def _parsed_lines(
        self, scene: Scene
    ) -> "Iterator[tuple[int, str, CreatureLine | UnreadableLine | None]]":
        from petard.scene.document.creature_line import UnreadableLine
        from petard.scene.document.roster import Roster, lines_in

        lines = lines_in(self.lines)
        roster = Roster(scene.zones, lines)
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield number, line, roster.read(line)
            except UnreadableLine as fault:
                yield number, line, fault

    def _add(self, play: Play, parsed: "CreatureLine") -> list[str]:
        scene, name, keys = play.scene, parsed.name, nested(parsed.keys)
        for kind in kinds_of("creature"):
            keys = kind.expanded(keys, None)
        side = keys.get("side", PARTY if self.party == "all" else None)
        # A party member called Wolf, with figures of their own, must not get a wolf's figures.
        own = "like" in keys or (side == PARTY and parsed.has_body and "count" not in keys)
        like = None if own else preset_lookup.match_creature(scene, name)
        if not (like or parsed.has_body or "like" in keys):
            _check_needs_no_figures(scene, name)
        if like and "count" not in keys:
            _check_is_singular(name, like)
        if like or "count" in keys:
            name = _group_name(name, like, plural=keys.get("count") != 1)
        elif side is None and self.party == "named" and not keys.keys() & {"like", "hidden"}:
            side = PARTY
        keys |= ({"like": like.name} if like else {}) | ({"side": side} if side else {})
        old = None if "count" in keys else match(name, scene.creatures)
        if old and (side == PARTY or scene.creatures[old].hero):
            raise Refused(f"{old} is here already. Leave this line out, or choose another name.")
        try:
            return add_creatures(play, name, keys, another=True)
        except Refused as refusal:
            # The error is located by its line, so the path within a scene file is dropped.
            refusal.path = tuple(each for each in refusal.path if not _is_file_path(each))
            raise


def _check_needs_no_figures(scene: Scene, name: str) -> None:
    """Refuse a bare name, unless the game has default figures and the name is not a likely typo."""
    if number := re.search(r" (\d+)$", name):
        raise Refused(f'say what {number[1]} is, as in "{number[1]} hp".')
    if not scene.game:
        raise Refused('give its figures, such as "7 hp", or give the table a game that has them.')
    with_game_defaults(scene, "creature", name, {})


def _check_is_singular(name: str, like: preset_lookup.PresetEntry) -> None:
    """Refuse the plural of one of the game's creatures, on a line that has no count."""
    stem = re.sub(r"[ #-]*\d+$", "", name)
    if fold(singular(stem)) == fold(like.name) != fold(stem):
        raise Refused(f'say how many there are, as in "6 {stem}".')


def _is_file_path(place: str | Key) -> bool:
    return isinstance(place, str) and place.startswith("creatures.")


def _group_name(typed: str, like: preset_lookup.PresetEntry | None, plural: bool) -> str:
    """Return the name that a group's members are numbered after.

    >>> _group_name("Orc Archers", None, plural=True)
    'orc-archer'
    """
    if like and len(like.name) <= len(typed) + 1 and not typed[-1].isdigit():
        return like.name
    return re.sub(" +", "-", (singular(typed) if plural else typed).lower())
