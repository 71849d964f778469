"""Narrates changes to the map."""

from petard.narration.lines import Line, Lines, tell, the
from petard.parsing.messages import Advice, Key, Message
from petard.parsing.words import counted, listed, sample, spoken
from petard.scene import events

PICTURE_WITHHELD = Line.of(
    Message(
        "The players get a drawn plan for now, since a picture that is out of line could show "
        "them a dark room. Check it against the walls, and then ",
        Advice("show-picture", "call `set_picture(show=True)`"),
        ".",
    ),
    "secret",
)


@tell.register
def _(event: events.Opened) -> Lines:
    yield Line(f"{spoken(event.name)} is {'open' if event.open else 'closed'}.")


@tell.register
def _(event: events.Remade) -> Lines:
    count = counted(len(event.structures), "section")
    material = f"Durability {event.name}" if event.name.isdecimal() else event.name
    verb = "is" if len(event.structures) == 1 else "are"
    yield Line(f"{count} {verb} now {material}: {sample(event.structures, 12)}.")


@tell.register
def _(event: events.Drawn) -> Lines:
    what = f"{'an' if event.name[0] in 'aeiou' else 'a'} {event.name}"
    yield Line(f"Drew {what}{': ' if event.names else ''}{sample(event.names, 12)}.")


@tell.register
def _(event: events.Guessed) -> Lines:
    changes = f"That changes {sample(event.zones, 12)}" if event.zones else "No zone changes"
    yield Line(f"The map is now {event.name}. {changes}.")


@tell.register
def _(event: events.Rezoned) -> Lines:
    others = listed(the(name) for name in event.sources if name != event.name)
    if len(event.sources) > 1:
        yield Line(f"{spoken(event.name)} now takes in {others}.")
    else:
        yield Line(f"{spoken(event.name)} is new{', split from ' if others else ''}{others}.")


@tell.register
def _(event: events.GridSet) -> Lines:
    cells = "Squares" if event.name == "squares" else f"Hexes in {event.name.removeprefix('hex-')}"
    pixels = f", and {event.pixels:g} pixels" if event.pixels else ""
    yield Line("Grid corrected", "heading")
    yield Line(f"{cells} are {event.feet:g} ft across{pixels}. The map is {_feet(event.size)}.")


@tell.register
def _(event: events.MapAdded) -> Lines:
    yield Line("Map added", "heading")
    if event.storey:
        rest = "rests on another" if event.linked == 1 else "rest on others"
        stacked = f"{counted(event.linked, 'more zone')} now {rest}"
        unstacked = "None of its rooms is over or under another"
        yield Line(
            f"It is storey {event.storey}. {stacked if event.linked else unstacked}.", "secret"
        )


@tell.register
def _(event: events.PictureSet) -> Lines:
    yield Line(f"Picture {event.name}", "heading")
    if not event.pixels:
        return
    pixels = "{} × {} pixels".format(*event.pixels)
    if event.misfit:
        warning = Message(
            f"Its shape, {pixels}, does not fit the map's, {_feet(event.misfit)}, so it is "
            "stretched. Line it up with ",
            Key("pixels"),
            " and ",
            Key("offset"),
            ".",
        )
        yield Line.of(warning, "harm")
    else:
        part = " from {},{} to {},{}".format(*event.crop) if event.crop else ""
        yield Line(f"It is {pixels}, and covers the map{part}.")
    if not event.shown:
        yield PICTURE_WITHHELD


def _feet(size: tuple[float, float]) -> str:
    return "{:g} × {:g} ft".format(*(round(side, 1) for side in size))
