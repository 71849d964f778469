"""The updates that follow every action."""

from petard.scene.mapping.placing import reveal_hero_zone
from petard.scene.play import Play
from petard.scene.resolution.vehicles import carry
from petard.scene.resolution.ways_out import look_through, update_cut_off


def keep_up(play: Play) -> None:
    """Move riders with their vehicles, show what has come into sight, and find who is cut off."""
    for rider in carry(play):
        reveal_hero_zone(play, rider)
    if play.watched:
        look_through(play)
        update_cut_off(play)
