"""The settings and tables in force, for each rule set."""

from msgspec import Struct

from petard.rules.buildings import Rules as BuildingRules
from petard.rules.collapse import Rules as CollapseRules
from petard.rules.objects import Rules as ObjectRules
from petard.rules.resistance import Rules as ResistanceRules
from petard.rules.ruin import Rules as RuinRules
from petard.rules.stress import Rules as StressRules


class Rules(Struct, frozen=True):
    ruin: RuinRules = RuinRules()
    resistance: ResistanceRules = ResistanceRules()
    collapse: CollapseRules = CollapseRules()
    stress: StressRules = StressRules()
    objects: ObjectRules = ObjectRules()
    buildings: BuildingRules = BuildingRules()


RULES = Rules()
