"""A body that follows Stress."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, Literal, Self, cast, final

from msgspec.structs import replace

from petard.dice import Dice
from petard.parsing.values import keyed
from petard.parsing.words import counted
from petard.rules import stress
from petard.rules.common import type_in
from petard.scene.events import Event
from petard.scene.kinds.base import Body, Edit, Entry, Healing, Wound
from petard.scene.kinds.sheet import Gauge, Health, Sheet, Track
from petard.scene.rules import Rules

_TO_COLLAPSE_SCALE = 3
"""What is added to Finesse or Might to give Collapse's DEX or STR."""


class Wounded(Event, frozen=True):
    wound: stress.Wound

    @property
    def fallout(self) -> bool:
        return self.wound.strain.fallout is not None


class CharacterChanged(Event, frozen=True):
    by: Literal["marks", "rest", "spend", "countdown", "scar", "overrule"]
    before: stress.Character
    after: stress.Character


@final
class Potentials(stress.Character, Body, frozen=True, tag="stress"):
    label: ClassVar[str] = "Potentials"
    chosen_by: ClassVar[tuple[str, ...]] = ("potentials", "threshold")
    example: ClassVar[Entry] = {"threshold": 3}
    shorthands: ClassVar[tuple[str, ...]] = stress.POTENTIALS
    has_potentials: ClassVar[bool] = True

    @classmethod
    def expanded(cls, entry: Entry, was: Self | None) -> Entry:
        entry = dict(entry)
        if scores := {key: entry.pop(key) for key in stress.POTENTIALS if key in entry}:
            entry["potentials"] = keyed(entry.get("potentials", {}), stress.POTENTIALS) | scores
        return entry

    def validated(self, was: Self | None, edit: Edit) -> Self:
        self.check_tracks()
        body = replace(
            self,
            stress={potential: boxes for potential, boxes in self.stress.items() if boxes},
            spent={potential: boxes for potential, boxes in self.spent.items() if boxes},
        )
        after = _reconcile_marks_and_state(body, was.marks if was else 0, edit)
        if was and was.state != after.state and "state" not in edit.given:
            edit.tell(CharacterChanged(edit.name, "overrule", was, after))
        return cast(Self, after)

    @property
    def condition(self) -> stress.State:
        return self.state

    @property
    def health(self) -> Health:
        if 2 * self.marks >= self.threshold:
            return "badly hurt"
        return "hurt" if self.marks or self.stress else "unhurt"

    def reacts_to_type(self, type: str | None) -> bool:
        return type_in(type, [*self.bane, *(proof.source for proof in self.proof)])

    def hurt(self, wound: Wound, dice: Dice, rules: Rules) -> tuple[Self, Event]:
        hit = wound.damage, wound.potential, wound.parts, wound.bonus
        taken = stress.wound(self, *hit, wound.hero, rules.stress, wound.direct)
        return cast(Self, taken.after), Wounded(wound.name, taken)

    def healed(self, amount: int, potential: stress.Potential | None) -> tuple[Self, Healing]:
        potential = potential or max(self.stress, key=self.stress.__getitem__, default="nerve")
        after = stress.heal(self, amount, potential)
        boxes = (each.track(potential).stress for each in (self, after))
        return cast(Self, after), Healing(f"{potential.title()} Stress", *boxes)

    def collapse_score(self, stat: Literal["dex", "str"]) -> int | None:
        return self.track("finesse" if stat == "dex" else "might").score + _TO_COLLAPSE_SCALE

    def owed(self, hero: bool) -> Iterator[tuple[str, tuple[str, ...]]]:
        if count := self.countdown:
            yield f"is dying: Hope {count.hope}, Dread {count.dread}.", ("test", "marks")
        elif self.state in ("stabilized", "away"):
            yield f"is {self.state}, and needs a long rest.", ("rest",)
        if self.scars_owed:
            yield f"owes {counted(self.scars_owed, 'Scar')}.", ("scar",)

    def sheet(self, rules: Rules) -> Sheet:
        marks, count = Gauge("Marks", self.marks, self.threshold, "marks"), self.countdown
        return Sheet(
            f"Marks {marks.figure}",
            marks,
            counters=(
                Gauge("Hope", count.hope, count.die, "hope"),
                Gauge("Dread", count.dread, count.die, "dread"),
            )
            if count
            else (),
            tracks=tuple(map(self._track_display, stress.POTENTIALS)),
            tags=(f"owes {counted(self.scars_owed, 'Scar')}",) if self.scars_owed else (),
            scars=tuple(("Scar", _described(scar)) for scar in self.scars),
        )

    def facts(self, rules: Rules) -> Mapping[str, str]:
        return {"Proof": ", ".join(map(str, self.proof)), "Bane": ", ".join(self.bane)}

    def derived_keys(self, rules: Rules) -> Entry:
        tracks = {potential: self.track(potential) for potential in stress.POTENTIALS}
        return {
            "potentials": {key: track.score for key, track in tracks.items()},
            "stress": {key: track.stress for key, track in tracks.items()},
            "spent": {key: track.spent for key, track in tracks.items()},
        }

    def _track_display(self, potential: stress.Potential) -> Track:
        track, label = self.track(potential), potential.title()
        key = f"stress.{potential}"
        return Track(label, track.score, track.stress, track.spent, f"{label} Stress", key)


def _described(scar: stress.Scar) -> str:
    moved = f"{scar.lost.title()} → {scar.gained.title()}"
    return f"{moved}: {scar.reason}" if scar.reason else moved


def _reconcile_marks_and_state(
    body: stress.Character, marks_before: int, edit: Edit
) -> stress.Character:
    if "countdown" in edit.given and body.countdown:
        return stress.with_countdown(replace(body, marks=body.threshold), body.countdown)
    if "state" not in edit.given and "countdown" not in edit.given:
        unmarked = replace(body, marks=marks_before)
        return stress.set_marks(unmarked, body.marks, edit.hero, rules=edit.rules.stress)
    # The GM has set the state, so the Marks are changed to match.
    if body.state == "standing":
        return replace(body, marks=min(body.marks, body.threshold - 1), countdown=None)
    body = replace(
        body, marks=min(body.marks, body.threshold) if body.state == "dead" else body.threshold
    )
    if body.state != "dying":
        return replace(body, countdown=None)
    return body if body.countdown else stress.start_countdown(body, 4)
