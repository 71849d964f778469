"""How often a room is bound to fall, for each way of losing what holds it up."""

from random import Random

from benchmarks.measure import heading, row
from petard import Dice, build, read
from petard.actions import Attack, Ruin
from petard.scene.play import Play

TRIALS = 2000


def room(width, depth, doors=0, windows=0, pillars=0):
    """A room of medium weight on stone supports. Its doors and windows are along the top wall."""
    kinds = ["door"] * doors + ["window"] * windows
    x, right, bottom = 5 + 5 * len(kinds), 5 + width, 5 + depth
    outline = f"{x},5 {right},5 {right},{bottom} 5,{bottom} 5,5"
    structures = {"wall": {"material": "brick", "line": outline, "sections": True}}
    for n, kind in enumerate(kinds, 1):
        line = f"{5 * n},5 {5 * n + 5},5"
        structures[f"{kind}-{n}"] = {"kind": kind, "material": "pine", "line": line}
    for n in range(1, pillars + 1):
        at = f"{5 + width * n / (pillars + 1)},{5 + depth / 2}"
        structures[f"pillar-{n}"] = {"kind": "support", "material": "granite", "line": at}
    return build({"zones": {"room": {"at": [7, 7]}}, "structures": structures})


def those(scene, *kinds):
    return [name for name, each in scene.structures.items() if each.kind in kinds]


def smash(*kinds):
    return lambda scene, _: [Ruin((n,), hit) for n in those(scene, *kinds) for hit in (3, 4)]


def one_section(*hits):
    def actions(scene, chance):
        wall = chance.choice(those(scene, "wall"))
        return [Ruin((wall,), hit) for hit in hits]

    return actions


def half(scene, chance):
    """Half of the walls and half of the pillars, in one blow, since that rolls the fewest dice."""
    groups = those(scene, "wall"), those(scene, "support")
    return [Ruin(tuple(n for each in groups for n in chance.sample(each, -(-len(each) // 2))), 7)]


def everything(scene, _):
    return [Ruin(tuple(those(scene, "wall", "support")), 7)]


def blast(**aim):
    attack = read(Attack, {"damage": "24d10", "area": "50 ft radius", **aim})
    return lambda *_: [attack]


def events():
    """Each event's room, its actions, the degree that counts, and the least and most share."""
    hall, hut = room(75, 40), room(15, 15)
    return {
        "14 windows smashed": (room(75, 40, windows=14), smash("window"), 1, 0, 0),
        "14 doors smashed": (room(75, 40, doors=14), smash("door"), 2, 0, 0),
        "one section of a 40 × 75 ft hall razed in one hit": (hall, one_section(7), 2, 0, 0.05),
        "the same in two": (hall, one_section(3, 4), 2, 0, 0.05),
        "one section of a 15 × 15 ft hut razed in one hit": (hut, one_section(7), 2, 0.2, 0.6),
        "the hut's in two": (hut, one_section(3, 4), 2, 0.2, 0.6),
        "half of the hut's walls razed": (hut, half, 2, 1, 1),
        "half of a pillared hall's walls and pillars": (room(75, 40, pillars=4), half, 2, 1, 1),
        "all of the hut's walls razed": (hut, everything, 5, 1, 1),
        "a 24d10 blast aimed to fill the hall": (hall, blast(at="42,25"), 2, 0.5, 1),
        "the same, naming the hall": (hall, blast(targets="room"), 2, 0.5, 1),
    }


def share(scene, actions, degree, trials):
    """The share of trials that leave the room at this degree or worse."""
    chance, reached = Random(1), 0
    for _ in range(trials):
        play = Play(scene, Dice.seeded(chance.getrandbits(32)))
        for action in actions(scene, chance):
            action.run(play)
        reached += play.scene.zones["room"].collapse.degree >= degree
    return reached / trials


def main():
    heading("Event", "Degree", "Measured", "Goal")
    for title, (scene, actions, degree, least, most) in events().items():
        goal = f"{least:.0%}" if least == most else f"{least:.0%} to {most:.0%}"
        row(title, f"{degree} or more", f"{share(scene, actions, degree, TRIALS):.1%}", goal)


if __name__ == "__main__":
    main()
