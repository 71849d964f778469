"""One module for each kind of structure and body. `base` has the interfaces."""

from petard.scene.kinds.hit_points import HitPoints
from petard.scene.kinds.indestructible import Indestructible
from petard.scene.kinds.injuries import Injuries, Vehicle
from petard.scene.kinds.objects import Object
from petard.scene.kinds.potentials import Potentials
from petard.scene.kinds.rated import Rated
from petard.scene.kinds.section import Section

AnyStrength = Section | Rated | Object | Indestructible
AnyBody = HitPoints | Potentials | Injuries | Vehicle

__all__ = [
    "AnyBody",
    "AnyStrength",
    "HitPoints",
    "Indestructible",
    "Injuries",
    "Object",
    "Potentials",
    "Rated",
    "Section",
    "Vehicle",
]
