"""Cuts walls into sections, finds rooms and aims attacks, with no game's rules involved."""
