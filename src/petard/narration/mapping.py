"""Telling changes to the map."""

from petard.narration.lines import Line, Lines, tell, the
from petard.parsing.words import counted, listed, sample, spoken
from petard.scene import events


@tell.register
def _(event: events.Opened) -> Lines:
    yield Line(f"{spoken(event.name)} is {'open' if event.open else 'closed'}.")


@tell.register
def _(event: events.Remade) -> Lines:
    count = counted(len(event.structures), "section")
    material = f"Durability {event.name}" if event.name.isdecimal() else event.name
    yield Line(f"{count} now {material}: {sample(event.structures, 12)}.")


@tell.register
def _(event: events.Drawn) -> Lines:
    yield Line(f"Drew a {event.name}{': ' if event.names else ''}{sample(event.names, 12)}.")


@tell.register
def _(event: events.Rezoned) -> Lines:
    others = listed(the(name) for name in event.sources if name != event.name)
    if len(event.sources) > 1:
        yield Line(f"{spoken(event.name)} now takes in {others}.")
    else:
        yield Line(f"{spoken(event.name)} is new{', parted from ' if others else ''}{others}.")
