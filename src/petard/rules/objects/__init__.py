"""Objects with hit points, after the System Reference Document 5.1 (CC BY 4.0)."""

from petard.rules.objects.object_damage import Hit, Object, burn, hit, ignite, repair
from petard.rules.objects.substances import RULES, Rules, substance_of

__all__ = ["RULES", "Hit", "Object", "Rules", "burn", "hit", "ignite", "repair", "substance_of"]
