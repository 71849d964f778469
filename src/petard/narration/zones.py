"""Narrates collapses, rescues and the passing of time."""

from petard.narration.lines import Line, Lines, capital, change, tell, the, whose
from petard.parsing.words import counted, listed, sample, spoken
from petard.rules import collapse
from petard.rules.collapse.debris import ESCAPE_FATIGUE
from petard.scene import events
from petard.scene.duration import spoken_time


@tell.register
def _(event: events.GaveWay) -> Lines:
    names = sample([the(name) for name in event.structures], 6)
    verb = "gives" if len(event.structures) == 1 else "give"
    yield Line(f"{capital(names)} {verb} way: {event.roll} collapse points.")


@tell.register
def _(event: events.SupportsHit) -> Lines:
    blow = event.blow
    low, high = blow.armor_range
    resisted = f", and {blow.effective} after resistance" * (blow.effective != blow.through)
    share = {0: "under a quarter of", 1: "a quarter of", 2: "half of", 3: "half of"}.get(
        4 * blow.effective // blow.critical, f"{blow.effective // blow.critical} ×"
    )
    doubled = ", doubled for filling the zone" * bool(blow.zone_wide and event.roll)
    yield Line(
        f"{spoken(event.name)}'s {event.supports} supports: {blow.damage} damage at drive "
        f"{blow.drive} on armor {low}–{high} leaves {blow.through}{resisted}. That is {share} "
        f"their critical damage of {blow.critical}{doubled}: {event.roll or 'no'} collapse points.",
        "plain" if event.roll else "quiet",
    )


@tell.register
def _(event: events.PointsAdded) -> Lines:
    before, after = event.before, event.after
    degree = f"degree {after.degree}, {event.degree_name}" if after.degree else "it holds"
    gain = _gain(event.points, event.working)
    rose = after.degree > before.degree
    yield Line(
        f"{spoken(event.name)} takes {gain}: {change(before.points, after.points)}; "
        f"{'still ' * bool(after.degree and not rose)}{degree}.",
        "grave" if rose else "harm",
    )
    if rose:
        yield Line(f"{whose(event.name)}{zone_clock(event)}.", "secret")


def zone_clock(event: events.PointsAdded) -> str:
    """Return the words for when a zone whose degree has risen drops debris, and when it fails."""
    after = event.after
    fails = f"it fails in round {after.fails_in}" if after.fails_in else "it will not fail"
    return fails if event.deck else f"debris may fall in round {after.next_check}, and {fails}"


@tell.register
def _(event: events.TimePassed) -> Lines:
    passed = event.after - event.before
    span = "" if passed == 1 else f" ({spoken_time(passed, event.minute)} later)"
    yield Line(f"Round {event.after}{span}", "heading")


@tell.register
def _(event: events.ClockStopped) -> Lines:
    yield Line(
        f"The clock stops here with {spoken_time(event.rounds_left, event.minute)} to go.", "quiet"
    )


@tell.register
def _(event: events.PhaseEnded) -> Lines:
    yield Line(f"Round {event.round}: a phase ends.")


@tell.register
def _(event: events.ZoneFell) -> Lines:
    if event.fall == "strike":
        yield Line(f"Round {event.round}: debris falls in {the(event.name)}.", "harm")
        return
    cause = f" with {the(event.with_zone)}" if event.with_zone else ""
    yield Line(f"Round {event.round}: {the(event.name)} comes down{cause}.", "grave")
    if event.air_ends is not None:
        air = spoken_time(event.air_ends - event.round, event.minute)
        yield Line(f"There is air for {air}, until round {event.air_ends}.", "secret")


@tell.register
def _(event: events.StillStanding) -> Lines:
    when = "does not fail" if event.rounds is None else f"still stands after round {event.rounds}"
    yield Line(f"{spoken(event.name)} {when}.", "good")


@tell.register
def _(event: events.DebrisFell) -> Lines:
    debris, name = event.debris, whose(event.name)
    if debris.save is None:
        tried = "a vehicle cannot evade" if event.victim == "vehicle" else "helpless, so no roll"
    else:
        tried = _save(debris.save, "DEX")
    if debris.roll is None:
        yield Line(f"{name}{tried}, and evades.", "good")
        return
    if debris.fall == "failure":
        result = "buried"
    elif debris.save and debris.save.verdict == "pinned":
        result = "knocked down and pinned"
    else:
        result = "struck" if event.victim == "vehicle" else "struck and knocked down"
    halved = f", halved to {debris.damage}," if debris.save and debris.save.passed else ""
    damage = f"{'Debris' if debris.fall == 'strike' else 'Burial'} {debris.roll}{halved}"
    yield Line(f"{name}{tried}; {result}. {damage} at drive {debris.drive}.", "harm")


@tell.register
def _(event: events.AirRanOut) -> Lines:
    trapped = f", with {listed(map(spoken, event.buried))} still trapped" if event.buried else ""
    yield Line(f"Round {event.round}: the air in {the(event.name)} runs out{trapped}.", "grave")


@tell.register
def _(event: events.Stood) -> Lines:
    yield Line(f"{spoken(event.name)} stands up.", "good")


@tell.register
def _(event: events.TriedToFree) -> Lines:
    name, freed = spoken(event.name), event.save.passed
    cost = "a slowing major action" if event.ally else "a major action"
    result = "is free, and still knocked down" if freed else "is still pinned"
    yield Line(
        f"{spoken(event.ally or event.name)} heaves at the debris ({cost}): "
        f"{_save(event.save, 'STR')}. {name} {result}.",
        "good" if freed else "harm",
    )


@tell.register
def _(event: events.TriedToEscape) -> Lines:
    plight = event.plight
    if event.save.passed:
        result = "Out of the rubble"
    elif plight.escapes_failed < collapse.ESCAPE_TRIES:
        result = "Still buried, with one try left"
    else:
        result = "Still buried, and must now be dug out"
    yield Line(
        f"{whose(event.name)}{_save(event.save, 'STR')}. {result}; "
        f"fatigue {plight.fatigue - ESCAPE_FATIGUE} → {plight.fatigue}.",
        "good" if event.save.passed else "harm",
    )


@tell.register
def _(event: events.Worked) -> Lines:
    yield Line(
        f"{whose(event.name)}{event.roll} on STR {event.strength} scores {event.score}; "
        f"exhaustion {event.exhaustion}."
    )


@tell.register
def _(event: events.LaborPooled) -> Lines:
    before, after = event.before, event.after
    work = f"Round {event.round}: {event.labor} labor on {the(event.name)}"
    if not after.failed:
        stops = " It has stopped shaking." * (before.due is not None and after.due is None)
        points = f"Collapse points {before.points} → {after.points}, degree {after.degree}"
        yield Line(
            f"{work}. {points}, with {after.labor} labor toward the next point.{stops}", "good"
        )
        return
    done = after.labor >= event.goal
    freed = f" No longer buried: {listed(map(spoken, event.freed))}." if event.freed else ""
    dug = " It is dug out." * done
    yield Line(f"{work}, {after.labor} of {event.goal}.{dug}{freed}", "good" if done else "plain")


def _gain(points: int, working: events.PointsWorking) -> str:
    weighed = working.weight != collapse.IN_FULL
    share = f" × {working.weight / collapse.IN_FULL:g}"
    share += f" for {_percent(working.lost)} of its support" if working.lost else ""
    parts = {
        share if weighed else "": working.roll,
        " for further giving way": working.further,
        " from the blast": working.area,
    }
    terms = [f"{part}{label}" for label, part in parts.items() if part]
    factors = [f"× {factor:g} {word}" for word, factor in working.factors]
    sum = ", ".join([" + ".join(terms), *factors])
    gain = counted(points, "point")
    if working.limit == "doors":
        return f"{sum}, cut to {gain} since doors alone cannot bring it down"
    if working.limit == "unsupported":
        return f"{sum}, raised to {gain} since {_percent(working.gone)} of its support is gone"
    return f"{sum} = {gain}" if len(terms) > 1 or factors or weighed else gain


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def _save(save: collapse.Save, stat: str) -> str:
    if save.roll.verdict:
        return f"{'passes' if save.passed else 'fails'} the save"
    margin = "passes" if save.passed else f"fails by {save.roll.total - save.stat}"
    return f"{save.roll} on {stat} {save.stat} {margin}"
