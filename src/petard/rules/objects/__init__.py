"""Objects with hit points, after the System Reference Document 5.1 (CC BY 4.0)."""

from petard.rules.objects.substances import RULES, Rules, substance_of
from petard.rules.objects.toughness import Hit, Object, burn, hit, ignite, repair

__all__ = ["RULES", "Hit", "Object", "Rules", "burn", "hit", "ignite", "repair", "substance_of"]
