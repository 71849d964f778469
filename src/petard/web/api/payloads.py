"""The options that the API takes beside an action or a question, and the API's replies."""

from typing import Annotated, Any, Self

from msgspec import Meta, Struct

from petard.demo import Demo
from petard.dice import Asking, RollNeeded
from petard.formats import scene as scene_file
from petard.games import GAMES
from petard.odds import Method, simulation
from petard.odds.work import Progress
from petard.parsing.messages import Key
from petard.parsing.refusals import at
from petard.parsing.values import Name, Round, Text, about, nested, read
from petard.scene.decisions import Decision
from petard.scene.document.presets import blank_scene
from petard.scene.rules import RULES, Rules
from petard.scene.scene import Scene
from petard.scene.things import Storey
from petard.table import Entry

Seed = Annotated[
    Annotated[int, Meta(ge=-(10**18), le=10**18)] | None,
    about("The same seed gives the same rolls"),
]


class RetryOptions(Struct, frozen=True):
    revision: Annotated[Round | None, about("Refuse with 409 if the table has moved on")] = None
    request: Annotated[Name | None, about("Your own name for this call; a retry counts once")] = (
        None
    )


class DiceOptions(Struct, frozen=True):
    seed: Seed = None
    dice: Annotated[tuple[Text, ...], about("Faces rolled at the table, in order")] = ()
    ask: Annotated[Asking | None, about("Answer 428 for each of these rolls")] = None
    answers: Annotated[dict[str, Text], about("Faces or a total, by each roll's key")] = {}


class PhoneOptions(Struct, frozen=True):
    players: Annotated[bool, about("Wait for players to make their own rolls")] = False


class RollAnswer(Struct, frozen=True):
    who: Annotated[
        Name | None, about("Whose roll it is; if left out, Petard rolls for everyone")
    ] = None
    number: Annotated[Round | None, about("Which of their rolls; the next by default")] = None
    answer: Annotated[Text, about("Faces, a total or a verdict; if empty, Petard rolls")] = ""


class Character(Struct, frozen=True):
    character: Annotated[Name, about("A member of the party")]


class HouseRules(Struct, frozen=True):
    rules: Annotated[dict[str, Any], about('Settings, as {"resistance.rating": "original"}')] = {}

    def in_force(self) -> Rules:
        """Return the default rules with these settings applied."""
        return read(Rules, nested(self.rules), RULES)


class MethodOptions(Struct, frozen=True):
    exact: Annotated[bool, about("Give chances as fractions")] = False
    trials: Annotated[
        Annotated[int, Meta(ge=1, le=10_000_000)] | None, about("Sample this many times")
    ] = None
    seed: Seed = None

    def method(self, progress: Progress | None = None) -> Method:
        """Return how the odds are to be worked out."""
        return Method(self.exact, self.trials, self.seed, progress)


class SweepOptions(Struct, frozen=True):
    figure: Annotated[Name | None, about('What a sweep\'s headline is about, such as "hits"')] = (
        None
    )


class RepeatOptions(Struct, frozen=True):
    hits: Annotated[
        Annotated[int, Meta(ge=1, le=simulation.MOST_HITS)], about("How many times it lands")
    ] = 1
    every: Annotated[Name | None, about('Time between hits, such as "1 minute"')] = None
    wait: Annotated[Name | None, about("Time to let pass after the last hit")] = None


class GameChoice(Struct, frozen=True, kw_only=True):
    game: Annotated[Name | None, about(f"The preset: {', '.join(GAMES)}")] = None
    preset: Annotated[Any, about("The text of your own preset file, which `game` then names")] = (
        None
    )

    def blank(self) -> Scene | None:
        """Return the empty scene for the game, if one was chosen. No file is ever opened."""
        if self.preset is None:
            with at(Key("game")):
                return blank_scene(self.game) if self.game else None
        with at(Key("preset")):
            document = scene_file.parse(str(self.preset).encode(errors="replace"))
            return blank_scene(scene_file.named_preset(document, self.game or "custom"))


class NewTable(GameChoice, frozen=True):
    demo: Annotated[bool | Demo, about("A new copy of a bundled scene; true is the siege")] = False
    scene: Annotated[dict[str, Any], about("The contents of a scene file")] = {}


class WhichTables(Struct, frozen=True):
    deleted: Annotated[bool, about("List the deleted ones instead")] = False


class NewTitle(Struct, frozen=True):
    title: Annotated[Name, about("Its new title, which the players see too")]


class CopyOptions(Struct, frozen=True):
    as_it_began: Annotated[bool, about("Copy the table as it was made, with no play")] = False


class OtherTable(Struct, frozen=True):
    table: Annotated[
        Name | None, about("The other table's id; by default, the last played with a party")
    ] = None


class Deleted(Struct, frozen=True):
    id: Annotated[str, about("The id to restore the table by")]


class LogPage(Struct, frozen=True):
    last: Annotated[int, Meta(ge=1, le=1000), about("How many entries")] = 50
    before: Annotated[Round | None, about("Only entries before this number")] = None


class ExportOptions(Struct, frozen=True):
    gm: Annotated[bool, about("The GM's .png, with names and secrets")] = False
    fog: Annotated[bool, about("Keep the players' .png dark where they have not been")] = True
    player: Annotated[bool, about("The players' .md log, in place of the GM's")] = False
    storey: Annotated[Storey | None, about("For a map: just this storey")] = None


class ViewOptions(Struct, frozen=True):
    storey: Annotated[
        Storey | None, about("A storey that the players have reached; the party's by default")
    ] = None


class NeededRoll(Struct, frozen=True):
    """A physical roll that an action is waiting for."""

    key: str
    dice: str
    what: str
    who: str
    verdicts: tuple[str, ...]
    needs_faces: bool
    lone_die: Annotated[
        tuple[int, int] | None,
        about(
            'For one die with a bonus, its lowest and highest face. A total is then written "=11"'
        ),
    ] = None

    @classmethod
    def of(cls, needed: RollNeeded) -> Self:
        """Return the description of the roll that an action stopped for."""
        ask = needed.ask
        faces = (die[0], die[-1]) if (die := ask.lone_die) else None
        return cls(needed.key, ask.dice, ask.what, ask.who, ask.verdicts, ask.needs_faces, faces)


class WaitingRoll(Struct, frozen=True):
    """A roll that a player has been asked for."""

    who: str
    number: int
    dice: str
    what: str


class Links(Struct, frozen=True):
    id: str
    page: str
    players: str


class Done(Entry, frozen=True):
    """The log's new entry. Its number is the table's revision."""

    decisions: list[Decision] = []


class Failure(Struct):
    error: str
    fields: list[str] = []
    roll: NeededRoll | None = None
    answers: Annotated[dict[str, str], about("The answers so far, with the players' own")] = {}
    choices: Annotated[list[str], about("The scenes of an upload, to send one as pick")] = []
