"""The routes by which a personal link takes its character's actions and makes its rolls."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from anyio import to_thread
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from petard.dice import Roll
from petard.dice.chance import PlayersAsked
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, Round, Text, fields, keyed, read
from petard.scene.actions import Action, Move
from petard.scene.events import TriedToEscape, TriedToFree
from petard.scene.scene import Scene
from petard.scene.things import Position
from petard.table import Result, Stale
from petard.web.pages.players_pages import Visitor, visitor_of
from petard.web.screens.own_sheet import (
    NOT_NOW,
    PLAYER_ACTIONS,
    OwnSheet,
    PlayerAction,
    own_sheet,
    told_to_player,
)
from petard.web.server.phones import answer_to
from petard.web.server.replies import ForPlayer, body_of, for_player, json_response
from petard.web.server.site import site_of
from petard.web.templating import macros

LARGEST_BODY = 4000
TRIES = 20


class Attempt(Struct, frozen=True):
    """The keys that a request may have besides the action's own."""

    request: Name | None = None
    answer: Text = ""


class Walk(Struct, frozen=True):
    to: Position
    get_out: bool = False


class Answer(Struct, frozen=True):
    number: Round
    answer: Text = ""


async def _player(request: Request) -> tuple[Visitor, dict[str, Any]]:
    visitor = await to_thread.run_sync(visitor_of, request)
    if not visitor.holder:
        raise HTTPException(403, "this link is only for watching. Ask your GM for your own")
    with for_player():
        return visitor, await body_of(request)


async def act(request: Request) -> Response:
    """Run a player's action, and return any roll that they made in it."""
    visitor, body = await _player(request)
    opened, key = visitor.opened, request.path_params["action"]
    if key not in PLAYER_ACTIONS:
        raise HTTPException(403, "only your GM can do that")
    async with opened.phones.action_lock:
        if opened.phones.questions:
            raise ForPlayer("wait until the rolls are in.")
        try:
            result = await site_of(request).priority.run_urgent(partial(_act, visitor, key, body))
        except PlayersAsked as asked:
            ask = asked.ask
            roll = {"dice": ask.dice, "what": ask.what, "form": macros("own").roll(0, ask, True)}
            return json_response(
                {"error": f"roll {asked}, and send the answer.", "roll": roll}, 428
            )
    opened.refresh_soon()
    saves = [each.save for each in result.events if isinstance(each, TriedToFree | TriedToEscape)]
    rolls = [_roll_summary(save.roll) | {"passed": save.passed} for save in saves]
    return json_response(rolls[0] if rolls else {})


def _act(visitor: Visitor, key: str, body: dict[str, Any]) -> Result:
    # A stale revision is retried, because reporting it would reveal that something secret changed.
    for _ in range(TRIES):
        with suppress(Stale):
            return _act_once(visitor, key, body)
    raise ForPlayer(NOT_NOW)


def _act_once(visitor: Visitor, key: str, body: dict[str, Any]) -> Result:
    opened, allowed = visitor.opened, PLAYER_ACTIONS[key]
    table, switches = opened.table, opened.phones.switches
    with for_player():
        given = keyed(body, [*allowed.keys, *fields(Attempt)])
        extra = {name: given.pop(name) for name in fields(Attempt) if name in given}
        attempt = read(Attempt, extra)
    request_id = attempt.request and f"{visitor.holder}/{attempt.request}"
    if request_id and (done := table.already_done(request_id)):
        return done
    if not getattr(switches, allowed.switch):
        raise HTTPException(403, "your GM has switched that off")
    revision, scene, names = opened.phones.snapshot()
    name = names.get(visitor.holder, "")
    sheet = own_sheet(table, scene, name, switches)
    if not (sheet and key in sheet.may):
        raise ForPlayer(NOT_NOW)
    with for_player():
        action = _walk(visitor, scene, name, sheet, given) if key == "move" else None
        action = action or _action(allowed, name, given)
    asked = [name] if switches.rolls and switches.faces else []
    do = partial(table.do, action, revision=revision, request=request_id, players=asked, by=name)
    try:
        return _run_with_answer(do, attempt.answer if "answer" in extra else None)
    except (Stale, ForPlayer):
        raise
    except Refused as refusal:
        raise ForPlayer(told_to_player(refusal, scene, name)) from None


def _run_with_answer(do: Callable[..., Result], answer: str | None) -> Result:
    try:
        return do()
    except PlayersAsked as asked:
        if answer is None:
            raise
        with for_player():
            answers = {asked.key: answer_to(asked.rolls[0], answer, by_player=True)}
    return do(answers=answers)


def _action(allowed: PlayerAction, name: str, given: dict[str, Any]) -> Action:
    subject = allowed.kind.arguments[0]
    own = {subject: [name] if subject == "creatures" else name}
    return read(allowed.kind, given | allowed.fixed | own)


def _walk(
    visitor: Visitor, scene: Scene, name: str, sheet: OwnSheet, given: dict[str, Any]
) -> Action:
    from petard.views.player_moves import destination

    walk = read(Walk, given)
    if sheet.seen.aboard and not walk.get_out:
        raise Refused("you are aboard, so you must get out to move.")
    x, y = destination(scene, name, walk.to, visitor.opened.players_screen.view)
    return Move(name, f"{x:.3f},{y:.3f}")


async def roll(request: Request) -> Response:
    """Take a player's answer to the roll that they were asked for, and return the roll."""
    visitor, body = await _player(request)
    phones = visitor.opened.phones
    with for_player():
        given, question = read(Answer, body), phones.question_for(visitor.holder)
        if not (question and question.number == given.number):
            raise HTTPException(409, "that roll is not being waited for")
        if given.answer.strip() and not phones.switches.faces:
            raise HTTPException(403, "your GM has switched real dice off")
        rolled = question.resolve(given.answer, by_player=True)
    visitor.opened.refresh_soon()
    return json_response(_roll_summary(rolled))


def _roll_summary(roll: Roll) -> dict[str, object]:
    return {"total": roll.total, "faces": [face for each in roll.throws for face in each.rolled]}


ROUTES = [
    Route("/play/{holder}/actions/{action}", act, methods=["POST"], max_body_size=LARGEST_BODY),
    Route("/play/{holder}/roll", roll, methods=["POST"], max_body_size=LARGEST_BODY),
]
