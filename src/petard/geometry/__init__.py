"""Cutting walls into sections, finding rooms, and aiming, with no game's rules in it."""
