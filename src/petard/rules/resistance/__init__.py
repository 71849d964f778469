"""Resistance: five tiers of structural resistance and damage."""

from petard.rules.resistance.layers import (
    RULES,
    Damage,
    DamageDice,
    Hit,
    Layer,
    Rules,
    Tier,
    hit,
    penetrate,
    repair,
    wear,
)

__all__ = [
    "RULES",
    "Damage",
    "DamageDice",
    "Hit",
    "Layer",
    "Rules",
    "Tier",
    "hit",
    "penetrate",
    "repair",
    "wear",
]
