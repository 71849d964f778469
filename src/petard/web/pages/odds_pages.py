"""The odds page. A question is all in its address, so it can be bookmarked."""

import base64
from functools import partial
from typing import Any
from urllib.parse import urlencode

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from petard.odds import QUESTIONS
from petard.odds.choices import split_list
from petard.odds.spreadsheets import Spreadsheet, is_file_name
from petard.parsing.refusals import Refused, at
from petard.parsing.values import fields, table_of
from petard.parsing.words import quoted
from petard.rulings import RULINGS, Ruling
from petard.scene.scene import Scene
from petard.web.api.odds_jobs import OddsJob
from petard.web.pages import forms
from petard.web.server.replies import find_or_404
from petard.web.server.subprocesses import run_in_subprocess
from petard.web.templating import page
from petard.web.wording import PAGE, help_of

EXAMPLES: dict[str, tuple[str, dict[str, str]]] = {
    "roll": ("Dice", {"expression": "4d6kh3", "at_least": "15"}),
    "demolish": ("Wall", {"structures": "brick", "bonus": "25", "hits": "10"}),
    "penetrate": ("Armor", {"damage": "2d8 LSD", "layers": "5 LSR, 20 TSR", "hits": "3"}),
    "wound": ("Stress", {"damage": "3d10", "score": "4", "hits": "8"}),
    "dying": ("Dying", {"score": "6", "die": "6"}),
    "collapse": ("Collapse", {"points": "30", "weight": "heavy", "rounds": "14"}),
}
COMPARISONS = {
    "roll": {"expression": "greataxe: d12 | greatsword: 2d6 | flail: 3d4"},
    "demolish": {
        "structures": "oak | brick | granite",
        "bonus": "ram: 20 | ballista: 25 | trebuchet: 30",
    },
    "penetrate": {
        "damage": "pistol: 2d6 | rifle: 2d8 LSD | cannon: 3d10 MSD",
        "layers": "unarmored: none | vest: 5 LSR | hardsuit: 4 MSR + 5 LSR, 20 TSR",
    },
    "wound": {"damage": "dagger: d4 | sword: d8 | maul: 2d6", "score": "2..7"},
    "dying": {"score": "3..9", "die": "6", "volatility": "none | d4 | 2d4", "stress": "2"},
    "collapse": {"points": "20..50:10", "weight": "light | medium | heavy", "rounds": "6"},
}
_LISTS = "structures", "layers"
_SPREADSHEET_FIELDS = "expression", "structures", "bonus", "damage", "layers"
_CSV = "_csv"
"""The text of the spreadsheet that a field names is under the field's key with this suffix."""


def _given(request: Request) -> tuple[str, type[Ruling], dict[str, str]]:
    kind = find_or_404(request.path_params["question"], QUESTIONS, "question")
    name = kind.__name__.lower()
    return name, kind, dict(request.query_params) or EXAMPLES.get(name, ("", {}))[1]


def _job(kind: type[Ruling], given: dict[str, str]) -> OddsJob:
    def opened(key: str, text: str) -> str | Spreadsheet:
        if not is_file_name(text):
            return text
        if key + _CSV not in given:
            raise Refused(f"choose the file {quoted(text.strip())} with From a CSV file.")
        return Spreadsheet(text.strip(), given[key + _CSV])

    values: dict[str, Any] = {
        key: [opened(key, item) for item in split_list(text)]
        if key in _LISTS
        else opened(key, text)
        for key, text in given.items()
        if text.strip() and key not in ("figure", "narrow", "rules") and not key.endswith(_CSV)
    }
    with at("rules"):
        return OddsJob(kind, values, dict(table_of(given.get("rules", ""))))


def question(request: Request) -> Response:
    """Return the page, with its form filled in from the address."""
    name, kind, given = _given(request)
    controls = []
    for each in forms.controls(kind, Scene()):
        # A range such as 10..40 may stand for any number.
        numbers = each.widget == "choice" and all(map(str.isdecimal, each.options))
        controls.append((replace(each, widget="text") if numbers else each, given.get(each.name)))
    return page(
        "odds",
        name=name,
        tabs={key: EXAMPLES.get(key, (key.title(),))[0] for key in QUESTIONS},
        help=help_of(kind),
        controls=controls,
        spreadsheets={key: given.get(key + _CSV, "") for key in _SPREADSHEET_FIELDS},
        rules=given.get("rules", ""),
        figure=given.get("figure", ""),
        comparing=urlencode(COMPARISONS.get(name, {})),
        ruling=[*fields(RULINGS[name]), "rules"],
    )


async def answer(request: Request) -> Response:
    """Return the part of the page that shows the answer or the refusal."""
    _, kind, given = _given(request)
    await request.body()
    try:
        draw = partial(_job(kind, given).drawn, given.get("figure"), "narrow" in given)
        shown = await run_in_subprocess(request, draw)
    except Refused as refusal:
        return page("answer", refusal=refusal.worded(PAGE))
    return page("answer", shown=shown, chart=base64.b64encode(shown.chart).decode())


async def csv(request: Request) -> Response:
    """Return the answer as a CSV file to save."""
    name, kind, given = _given(request)
    await request.body()
    saved = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(await run_in_subprocess(request, _job(kind, given).csv), 200, saved, "text/csv")


ROUTES = [
    Route("/odds", lambda _: RedirectResponse("/odds/roll")),
    Route("/odds/{question}", question),
    Route("/odds/{question}/answer", answer),
    Route("/odds/{question}/csv", csv),
]
