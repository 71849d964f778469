"""Playing a whole scene many times: attack after attack, and the clock running on."""

from collections import Counter
from collections.abc import Hashable
from contextlib import closing
from itertools import accumulate, chain
from typing import Any

from msgspec.structs import replace

from petard.dice import Ask, Dice, Roll
from petard.odds.certainty import USUAL, Certainty, Method, Number
from petard.odds.dice.roll_tree import Trees, TrialRolls
from petard.odds.dice.trials import cost_of, how_many
from petard.odds.scene.aftermath import End, bound_to_fall, falls_and_burials
from petard.odds.scene.outcomes import SceneOdds, fate, scene_odds
from petard.odds.scene.trial_play import TrialPlay
from petard.odds.scene.trial_states import Finding, States
from petard.odds.scene.workers import run_batches
from petard.odds.weights import Weights
from petard.odds.work import SECOND
from petard.parsing.messages import Advice, Key
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.parsing.words import counted, spoken, tidy
from petard.scene.actions.attack import Attack
from petard.scene.duration import rounds_in
from petard.scene.garbage import collector_paused
from petard.scene.play import Play
from petard.scene.relations import Relations
from petard.scene.resolution.clock import advance
from petard.scene.resolution.landing import Land
from petard.scene.resolution.queue import resolve
from petard.scene.scene import TARGETS, Scene

MOST_HITS = 1000
USUAL_TRIALS = 10_000

_BATCH_SECONDS = 0.1
_EVENT_COST = 15
_LONGEST_TRIAL = 2 * SECOND
_MOST_REMEMBERED = 400_000
"""Entries that trials may share, which take about 100 MB. Past this they start afresh."""

Tally = Counter[Finding]


class _Trials:
    """Plays one script any number of times."""

    def __init__(self, scene: Scene, action: Attack | None, pauses: list[int], wait: int) -> None:
        """`pauses` has the rounds that pass before each hit, and `wait` those after the last."""
        self.scene, self.action, self.pauses, self.wait = scene, action, pauses, wait
        self.last_round = scene.round + sum(pauses) + wait
        self.doomed = bound_to_fall(scene, scene.zones)
        """These fall even in trials that leave them alone."""
        self.attack = action.resolve_targets(scene).attack if action else None
        self.start = Play(scene, Dice.seeded(0))
        self._forget()

    def __reduce__(self) -> tuple[Any, ...]:
        """Send a worker only the script, since shared states are compared by identity."""
        return _Trials, (self.scene, self.action, self.pauses, self.wait)

    @collector_paused()
    def batch(self, seed: str, trials: int) -> tuple[Tally, set[str]]:
        """Return the findings of so many trials, and the names of the things that they touched."""
        rolls, results, named = TrialRolls(seed), [], set[str]()
        for _ in range(trials):
            results.append(rolls.recall(self.whole_trials, None, self._findings, rolls))
            rolls.made.clear()
            if self.states.size + rolls.stored > _MOST_REMEMBERED:
                named |= self.states.named
                rolls.stored = 0
                self._forget()
        self.states.size += rolls.stored
        return Tally(chain.from_iterable(results)), named | self.states.named

    def play(self, rolls: TrialRolls) -> tuple[list[Finding], int]:
        """Play once, and return what became of everything that changed, and how much happened."""
        play = TrialPlay(self.states, rolls, self.last_round)
        found: list[Finding] = []
        razed, happened = frozenset[str](), 0
        for hit, pause in enumerate(self.pauses, 1):
            if pause:
                advance(play, pause, through=True)
            if land := self._aimed(play):
                resolve(play, land)
            before, razed = razed, play.structures().razed
            if play.downed or len(razed) > len(before):
                found += [("fell", name, hit) for name in (*play.downed, *razed - before)]
                play.downed.clear()
            happened += len(play.events) + 1
            play.events.clear()
        if self.wait:
            advance(play, self.wait, through=True)
        return found + self._final_findings(play), happened + len(play.events)

    def _final_findings(self, play: TrialPlay) -> list[Finding]:
        """Return the fate of everything that changed, and the falls and burials still to come."""
        start, end = self.scene, play.scene
        found = list(play.structures().findings)
        for name, body in play.bodies.items():
            flags = fate(start.creatures[name], end.creatures[name], body.fallout)
            found.append(("fate", name, flags))
        found += [("fate", n, fate(start.zones[n], end.zones[n], False)) for n in play.zones]
        if play.zones or self.doomed:
            # Things that are touched only after the last round get no row of their own.
            named, self.states.named = self.states.named, set()
            ends = falls_and_burials(play, [*play.zones, *self.doomed])
            found += [(outcome, name, True) for outcome, name in ends]
            self.states.named = named
        return found

    def _findings(self, rolls: TrialRolls) -> list[Finding]:
        return self.play(rolls)[0]

    def _aimed(self, play: TrialPlay) -> Land | None:
        """Aim the attack, unless another trial has aimed it at the same state of things."""
        key = play.aim_key()
        if key not in self.aims:
            try:
                land = self.action.resolve_targets(play.scene) if self.action else None
            except Refused:  # Its only target is gone.
                land = None
            self.states.size += len(land.reach.targets) if land else 1
            # Equal aims share one object, which is quicker to compare.
            self.aims[key] = land and self.aims.setdefault((land.reach, *land.built), land)
        return self.aims[key]

    def _forget(self) -> None:
        self.states = States(self.start, self.attack)
        self.aims: dict[Hashable, Land | None] = {}
        self.whole_trials: Trees = {}


class _Pilot(TrialRolls):
    """The rolls of a first trial, which is played to learn what a trial costs."""

    spent = 20.0

    def cost(self, trials: _Trials) -> float:
        _, happened = trials.play(self)
        return self.spent + len(self.made) + _EVENT_COST * happened

    def answer(self, ask: Ask) -> Roll:
        self.spent += 6 + cost_of(ask.dice)
        if self.spent > _LONGEST_TRIAL:
            raise Refused("one trial of that takes too long. Ask for fewer hits or less time.")
        return super().answer(ask)


def simulate(
    scene: Scene,
    action: Attack | None = None,
    hits: int = 1,
    every: str | None = None,
    wait: str | None = None,
    method: Method = USUAL,
    workers: int | None = None,
) -> SceneOdds:
    """Return the odds after an attack lands `hits` times, `every` so often, and a `wait` follows.

    No one moves or acts. Trials are played in batches with a seed each, so the number of workers
    does not change the answer.
    """
    action = action and read(Attack, action)
    land = action.resolve_targets(scene) if action else None
    scene = land.ready(scene) if land else scene
    _check(bool(action), hits, every, wait, method)
    script = _Trials(scene, action, *_schedule(scene, hits if action else 0, every, wait))
    seed = method.some_seed()
    cost = max(_Pilot(f"{seed}/pilot {n}").cost(script) for n in range(3 if hits < 50 else 1))
    trials = how_many(method, cost / 2, USUAL_TRIALS)
    size = max(1, int(_BATCH_SECONDS * SECOND / cost))
    batches = [(f"{seed}/{n}", min(size, trials - n)) for n in range(0, trials, size)]
    tally, named = Tally(), set(script.states.named)
    named.update(
        name
        for name, zone in scene.zones.items()
        if (due := zone.collapse.due) and scene.can_collapse(name)
        if max(due, scene.round + 1) <= script.last_round
    )
    with closing(run_batches(script.batch, batches, workers)) as results:
        for done, (counts, names) in enumerate(results, 1):
            tally.update(counts)
            named |= names
            if method.progress:
                method.progress(done / len(batches))
    title, certainty = _title(land, hits, every, wait), Certainty("sampled", 0, trials, seed)
    return _answer(title, scene, hits, tally, named, certainty)


def _check(attacks: bool, hits: int, every: str | None, wait: str | None, method: Method) -> None:
    """Refuse a question that cannot be simulated."""
    if method.exact:
        raise Refused(
            "a simulation is sampled. For exact odds of one attack, ",
            Advice("attack-odds", "use `attack_odds`"),
            ".",
        )
    if not 1 <= hits <= MOST_HITS:
        raise Refused(f"hits can be 1 to {MOST_HITS:,}.")
    if not attacks and (not wait or hits > 1 or every):
        raise Refused(
            "name an attack and its targets, or give only a time, as in ",
            Key("wait", "1 minute"),
            ".",
        )


def _schedule(
    scene: Scene, hits: int, every: str | None, wait: str | None
) -> tuple[list[int], int]:
    """Return the rounds that pass before each hit, and those after the last."""
    now, pauses = scene.round, []
    for hit in range(hits):
        rounds = rounds_in(every, now, scene.rules) if every else 0
        pauses.append(rounds if hit else 0)
        now += pauses[-1]
    return pauses, rounds_in(wait, now, scene.rules) if wait else 0


def _title(land: Land | None, hits: int, every: str | None, wait: str | None) -> str:
    if not land:
        return f"Waiting {tidy(wait or '')}."
    title = f"{spoken(land.name)}, {counted(hits, 'time') if hits > 1 else 'once'}"
    title += f", every {tidy(every)}" if every else ""
    return title + (f", then waiting {tidy(wait)}." if wait else ".")


def _answer(
    title: str, scene: Scene, hits: int, tally: Tally, named: set[str], certainty: Certainty
) -> SceneOdds:
    """Return the odds of each `named` thing, from the findings of all the trials."""
    trials, counts = certainty.trials or 1, dict[tuple[str, str], Counter[Any]]()
    for (kind, name, value), count in tally.items():
        counts.setdefault((kind, name), Counter())[value] = count

    fates, by_hit = {}, dict[str, list[Number]]()
    for kind in TARGETS:
        for name, thing in scene.things(kind).items():
            if name not in named and ("fate", name) not in counts:
                continue
            seen = counts.get(("fate", name)) or Counter()
            seen[fate(thing, thing, False)] += trials - seen.total()
            fates[name] = Weights(dict(seen), trials)
            fell = Counter({1: trials}) if _has_fallen(scene, name) else counts.get(("fell", name))
            if hits > 1 and fell:
                by_hit[name] = [n / trials for n in accumulate(fell[h + 1] for h in range(hits))]
    found = replace(scene_odds(title, scene, fates, certainty), by_hit=by_hit, hits=hits)

    near = Relations(scene).stack(found.zones)
    possible: list[End] = [("falls", name) for name in scene.zones if name in near]
    possible += [
        ("buried", name)
        for name, each in scene.creatures.items()
        if each.zone in near or name in found.creatures
    ]
    ends: dict[End, Number] = {("falls", name): 0.0 for name in found.zones}
    ends |= {end: counts[end].total() / trials for end in possible if end in counts}
    return found.ending(ends)


def _has_fallen(scene: Scene, name: str) -> bool:
    if structure := scene.structures.get(name):
        return not structure.standing
    return name in scene.creatures and scene.creatures[name].state != "standing"
