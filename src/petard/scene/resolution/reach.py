"""The input of an attack's resolution: who is caught, and what stands in front of each."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from petard.scene.saves import Share


class Shield(Struct, frozen=True):
    """A structure in the way. One that is not `caught` takes no check, and shields as it stands."""

    name: str
    caught: bool = True
    cover_only: bool = False
    """Whether it is an object, which gives Cover to creatures behind it but stops no damage."""


class Target(Struct, frozen=True, omit_defaults=True):
    """A creature or structure that an attack reaches, with the structures in front of it."""

    name: str
    shields: tuple[Shield, ...] = ()
    save: Share | None = None
    """The GM's mark, which takes the place of a rolled save."""
    critical: bool = False
    cover: bool = False
    spilled: bool = False
    """Whether it was neither named nor caught, and is reached only by what passes a structure."""
    onward: tuple["Target", ...] = ()
    """A shot that passes a structure hits one of these. Damage that passes a vehicle hits all."""
    passed_through: bool = False
    """Whether it is a vehicle whose armor is in the way, and whose own body is not hit."""


class Reach(Struct, frozen=True, cache_hash=True, omit_defaults=True):
    """Everything that one attack catches, and the zones that it goes off in."""

    targets: tuple[Target, ...] = ()
    zones: tuple[str, ...] = ()
    zone_wide: bool = False


def with_onward(targets: Iterable[Target]) -> Iterator[Target]:
    """Yield each target, followed by the targets that a shot could go on to from it."""
    for target in targets:
        yield target
        if target.onward:
            yield from with_onward(target.onward)
