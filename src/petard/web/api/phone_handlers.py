"""The GM's handlers for the players' phones: personal links, switches and awaited rolls."""

import asyncio
from collections.abc import Callable
from functools import partial

from anyio import to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from petard.dice import RollNeeded
from petard.dice.chance import PlayersAsked
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.parsing.words import match
from petard.table import Result
from petard.web.api.calls import Call
from petard.web.api.payloads import Character, RollAnswer, WaitingRoll
from petard.web.screens.own_sheet import Switches
from petard.web.server.catalog import OpenTable
from petard.web.server.priority import cancel_on_disconnect
from petard.web.server.replies import json_response
from petard.web.server.site import open_table_of, site_of


class RollNeededWithAnswers(RollNeeded):
    """The GM's own roll is needed, and the players' `answers` so far must come back with it."""

    def __init__(self, needed: RollNeeded, answers: dict[str, str]) -> None:
        super().__init__(needed.key, needed.ask)
        self.answers = answers


async def with_players(
    request: Request, opened: OpenTable, do: Callable[..., Result], answers: dict[str, str]
) -> Result:
    """Return the result of `do`, once the players have made their own rolls for it."""
    phones, run = opened.phones, site_of(request).priority.run_urgent
    while True:
        holders = await run(phones.holders_to_ask)
        theirs = (each for key, each in phones.rolled.items() if key in answers)
        credited = tuple(dict.fromkeys(each.ask.who for each in theirs))
        try:
            result = await run(partial(do, answers=answers, players=holders, rolled_by=credited))
        except PlayersAsked as asked:
            questions = phones.ask(asked.rolls, holders)
        except RollNeeded as needed:
            raise RollNeededWithAnswers(needed, answers) from None
        else:
            phones.rolled.clear()
            return result
        opened.refresh_soon()
        try:
            await cancel_on_disconnect(request, asyncio.wait([each.answer for each in questions]))
        finally:
            phones.withdraw(questions)
            opened.refresh_soon()
        for each in questions:
            if (text := each.answer.result()) is None:
                raise HTTPException(410, "the action was called off")
            answers = answers | {each.awaited.key: text}
            phones.rolled.pop(each.awaited.key, None)
            if each.by_player:
                phones.rolled[each.awaited.key] = each


def _waiting(opened: OpenTable) -> Response:
    questions = opened.phones.unanswered()
    return json_response(
        [WaitingRoll(q.ask.who, q.number, q.ask.dice, q.ask.what) for q in questions]
    )


async def show_rolls(call: Call) -> Response:
    return _waiting(await open_table_of(call.request))


async def answer_rolls(call: Call) -> Response:
    opened, given = await open_table_of(call.request), (await call.inputs()).read(RollAnswer)
    questions = opened.phones.unanswered()
    if given.who:
        who = match(given.who, [each.ask.who for each in questions])
        theirs = (each for each in questions if each.ask.who == who)
        questions = [each for each in theirs if given.number in (None, each.number)][:1]
    elif given.answer:
        raise Refused('say whose roll it is, with "who".')
    if not questions:
        raise HTTPException(409, "that roll is not being waited for")
    for each in questions:
        each.resolve(given.answer, by_player=False)
    opened.refresh_soon()
    return _waiting(opened)


async def cancel_rolls(call: Call) -> Response:
    opened = await open_table_of(call.request)
    for each in opened.phones.unanswered():
        each.answer.set_result(None)
    return _waiting(opened)


async def show_switches(call: Call) -> Response:
    return json_response((await open_table_of(call.request)).phones.switches)


async def set_switches(call: Call) -> Response:
    opened, given = await open_table_of(call.request), (await call.inputs()).given(Switches)
    opened.phones.set_switches(read(Switches, given, opened.phones.switches))
    opened.refresh_soon()
    return json_response(opened.phones.switches)


async def show_links(call: Call) -> Response:
    site, opened = site_of(call.request), await open_table_of(call.request)

    def links() -> dict[str, str]:
        names = opened.phones.snapshot()[2]
        return {name: site.personal_link(opened, holder) for holder, name in names.items()}

    return json_response(await to_thread.run_sync(links))


async def renew_link(call: Call) -> Response:
    site, opened = site_of(call.request), await open_table_of(call.request)
    word = (await call.inputs()).read(Character).character
    holder = await to_thread.run_sync(opened.phones.holder_of, word)
    site.tokens.renew(holder, opened.table.path, opened.link_id)
    opened.phones.forget(holder)
    opened.players.disconnect(holder)
    return await show_links(call)
