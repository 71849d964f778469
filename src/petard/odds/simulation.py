"""Playing a whole scene many times: attack after attack, and the clock running on."""

from collections import Counter
from collections.abc import Hashable
from contextlib import closing
from itertools import accumulate
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from petard.dice import Ask, Dice, Roll
from petard.odds.certainty import USUAL, Certainty, Method, Number
from petard.odds.dice.branches import RandomFaces
from petard.odds.dice.roll_tree import RollTree
from petard.odds.dice.trials import cost_of, how_many
from petard.odds.scene import outcomes
from petard.odds.scene.aftermath import End, bound_to_fall, played_out
from petard.odds.scene.outcomes import SceneOdds
from petard.odds.scene.workers import apportion
from petard.odds.weights import Weights
from petard.odds.work import SECOND
from petard.parsing.messages import Advice, Key
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.parsing.words import counted, spoken, tidy
from petard.scene.actions.attack import Attack
from petard.scene.duration import rounds_in
from petard.scene.play import Play
from petard.scene.relations import Relations
from petard.scene.resolution.clock import advance
from petard.scene.resolution.landing import Land
from petard.scene.resolution.queue import resolve
from petard.scene.scene import TARGETS, Scene

MOST_HITS = 1000
USUAL_TRIALS = 10_000

_BATCH_SECONDS = 0.05
_EVENT_COST = 15
_LONGEST_TRIAL = 2 * SECOND
_MOST_PLANS = 2000

Finding = tuple[str, str, Hashable]
"""A thing's "fate" in one trial, the hit at which it "fell", or an `End`."""
Tally = Counter[Finding]


class Trial(Struct):
    scene: Scene
    action: Attack | None
    hits: int
    every: str | None
    wait: str | None
    plans: dict[Hashable, Land | None] = {}
    relations: Relations | None = None
    played: RollTree[list[Finding]] = field(default_factory=RollTree)
    doomed: tuple[str, ...] = ()
    """The zones that were bound to fall already. They fall in trials that leave them alone too."""

    def play(self, dice: Dice) -> tuple[list[Finding], int]:
        """Play once, and return what became of everything touched, and how much happened."""
        play, start = Play(self.scene, dice), self.scene
        play.watched = False
        play.relations = self.relations = self.relations or Relations(start)
        touched: set[str] = set()
        fallen: dict[str, int] = {}
        happened = 0
        with_fallout: set[str] = set()

        def note(hit: int) -> None:
            nonlocal happened
            names = {event.name for event in play.events}
            touched.update(names)
            with_fallout.update([event.name for event in play.events if event.fallout])
            happened += len(play.events) + 1
            play.events.clear()
            for name in names - fallen.keys() if hit and self.hits > 1 else ():
                if _fallen(play.scene, name):
                    fallen[name] = hit

        for hit in range(1, self.hits + 1) if self.action else ():
            if hit > 1 and self.every:
                advance(play, rounds_in(self.every, play.scene.round, play.rules), through=True)
                note(hit)
            if plan := self._plan(play.scene, touched):
                resolve(play, plan)
                note(hit)
        if self.wait:
            advance(play, rounds_in(self.wait, play.scene.round, play.rules), through=True)
            note(0)
        found: list[Finding] = [
            ("fate", name, fate)
            for name in touched
            if (fate := _fate(start, play.scene, name, name in with_fallout))
        ]
        found += [("fell", name, hit) for name, hit in fallen.items()]
        zones = [*(name for name in touched if name in start.zones), *self.doomed]
        found += [(outcome, name, True) for outcome, name in played_out(play, zones)]
        return found, happened + len(play.events)

    def _plan(self, scene: Scene, touched: set[str]) -> Land | None:
        """Aiming is slow, and changes only when something gives way, goes down or falls."""
        key = frozenset(
            (name, now) for name in touched if (now := _aim(scene, name)) != _aim(self.scene, name)
        )
        if key not in self.plans:
            if len(self.plans) > _MOST_PLANS:
                self.plans.clear()
            try:
                self.plans[key] = self.action.resolve_targets(scene) if self.action else None
            except Refused:
                # Its only target has left the scene.
                self.plans[key] = None
        return self.plans[key]

    def batch(self, seed: str, trials: int) -> Tally:
        chance, tally = RandomFaces(seed), Tally()
        for _ in range(trials):
            tally.update(self.played.sample(lambda dice: self.play(dice)[0], chance))
        return tally


class _Pilot(RandomFaces):
    """A first trial, to learn what one costs."""

    spent = 20.0

    def cost(self, trial: Trial) -> float:
        _, happened = trial.play(Dice(self))
        return self.spent + _EVENT_COST * happened

    def answer(self, ask: Ask) -> Roll:
        self.spent += 6 + cost_of(ask.dice)
        if self.spent > _LONGEST_TRIAL:
            raise Refused("one trial of that takes too long. Ask for fewer hits or less time.")
        return super().answer(ask)


def _aim(scene: Scene, name: str) -> Hashable:
    if structure := scene.structures.get(name):
        return structure.strength.times_given_way, structure.zones
    if creature := scene.creatures.get(name):
        return creature.state, creature.zone
    return name in scene.zones and scene.zones[name].collapse.failed


def _fallen(scene: Scene, name: str) -> bool:
    if structure := scene.structures.get(name):
        return not structure.standing
    return name in scene.creatures and scene.creatures[name].state != "standing"


def _fate(before: Scene, after: Scene, name: str, fallout: bool) -> Hashable | None:
    was = before.creatures.get(name) or before.structures.get(name) or before.zones.get(name)
    now = after.creatures.get(name) or after.structures.get(name) or after.zones.get(name)
    return outcomes.fate(was, now, fallout) if was and now else None


def simulate(
    scene: Scene,
    action: Attack | None = None,
    hits: int = 1,
    every: str | None = None,
    wait: str | None = None,
    method: Method = USUAL,
    workers: int | None = None,
) -> SceneOdds:
    """Land an attack `hits` times, `every` so often, and then `wait`. No one moves or acts.

    Trials are played in batches with a seed each, so the number of workers changes nothing.
    """
    action = action and read(Attack, action)
    scene = action.resolve_targets(scene).ready(scene) if action else scene
    trial = Trial(scene, action, hits, every, wait, doomed=bound_to_fall(scene, scene.zones))
    title = _checked(trial, method)
    seed = method.some_seed()
    cost = max(_Pilot(f"{seed}/pilot {n}").cost(trial) for n in range(3 if hits < 50 else 1))
    trials = how_many(method, cost / 2, USUAL_TRIALS)
    size = max(1, int(_BATCH_SECONDS * SECOND / cost))
    batches = [(f"{seed}/{n}", min(size, trials - n)) for n in range(0, trials, size)]
    tally = Tally()
    with closing(apportion(trial.batch, batches, workers)) as tallies:
        for done, counts in enumerate(tallies, 1):
            tally.update(counts)
            if method.progress:
                method.progress(done / len(batches))
    return _summed(trial, tally, title, Certainty("sampled", 0, trials, seed))


def _checked(trial: Trial, method: Method) -> str:
    """Refuse what cannot be played, and otherwise say what will be."""
    if method.exact:
        raise Refused(
            "a simulation is sampled. For exact odds of one attack, ",
            Advice("attack-odds", "use `attack_odds`"),
            ".",
        )
    if not 1 <= trial.hits <= MOST_HITS:
        raise Refused(f"hits can be 1 to {MOST_HITS:,}.")
    if not trial.action and (not trial.wait or trial.hits > 1 or trial.every):
        raise Refused(
            "name an attack and its targets, or give only a time, as in ",
            Key("wait", "1 minute"),
            ".",
        )
    for duration in filter(None, (trial.every, trial.wait)):
        rounds_in(duration, rules=trial.scene.rules)
    if not trial.action:
        return f"Waiting {tidy(trial.wait or '')}."
    name = trial.action.resolve_targets(trial.scene).name
    title = f"{spoken(name)}, {counted(trial.hits, 'time') if trial.hits > 1 else 'once'}"
    title += f", every {tidy(trial.every)}" if trial.every else ""
    title += f", then waiting {tidy(trial.wait)}." if trial.wait else "."
    return title


def _summed(trial: Trial, tally: Tally, title: str, certainty: Certainty) -> SceneOdds:
    scene, trials = trial.scene, certainty.trials or 1
    counts: dict[tuple[str, str], Counter[Any]] = {}
    for (kind, name, fate), count in tally.items():
        counts.setdefault((kind, name), Counter())[fate] = count

    fates = {}
    for name in (name for kind in TARGETS for name in scene.things(kind)):
        if seen := counts.get(("fate", name)):
            seen[_fate(scene, scene, name, False)] += trials - seen.total()
            fates[name] = Weights(dict(seen), trials)
    by_hit: dict[str, list[Number]] = {
        name: [n / trials for n in accumulate(fell[hit + 1] for hit in range(trial.hits))]
        for name in (*scene.structures, *scene.creatures)
        if trial.hits > 1 and (fell := counts.get(("fell", name)))
    }
    found = replace(
        outcomes.scene_odds(title, scene, fates, certainty), by_hit=by_hit, hits=trial.hits
    )
    ends: dict[End, Number] = {("falls", name): 0.0 for name in found.zones}
    near = Relations(scene).stack(found.zones)
    every: list[End] = [("falls", name) for name in scene.zones if name in near]
    every += [
        ("buried", name)
        for name, each in scene.creatures.items()
        if each.zone in near or name in found.creatures
    ]
    return found.ending(
        ends | {end: counts[end].total() / trials for end in every if end in counts}
    )
