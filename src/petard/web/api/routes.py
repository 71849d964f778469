"""The route table: every endpoint of the API, once."""

from functools import partial

from petard.formats.options import LARGEST_FILE, MapOptions
from petard.odds import QUESTIONS
from petard.rulings import RULINGS
from petard.scene.actions import ACTIONS, Attack, Enter
from petard.scene.actions.map_setup import PictureOptions, Placement
from petard.scene.settings import Setting
from petard.table import Entry, PlayersView, Table
from petard.views.quick_entry_lines import ReadLine
from petard.web.api import campaigns, handlers, phone_handlers
from petard.web.api.calls import Endpoint
from petard.web.api.payloads import (
    Character,
    CopyOptions,
    Deleted,
    DiceOptions,
    Done,
    ExportOptions,
    HouseRules,
    Links,
    LogPage,
    MethodOptions,
    NewTable,
    NewTitle,
    OtherTable,
    PhoneOptions,
    RepeatOptions,
    RetryOptions,
    RollAnswer,
    SweepOptions,
    ViewOptions,
    WaitingRoll,
    WhichTables,
)
from petard.web.screens.own_sheet import Switches
from petard.web.server.catalog import Listing

_GET, _POST = partial(Endpoint, "GET"), partial(Endpoint, "POST")
_TABLE = "/api/tables/{table}"

ENDPOINTS = [
    _GET(
        "/api/tables",
        handlers.list_tables,
        "Tables",
        "List the tables.",
        takes=(WhichTables,),
        returns=list[Listing],
    ),
    _POST(
        "/api/tables",
        handlers.create_table,
        "Tables",
        "Make a table, from JSON or a file.",
        takes=(NewTable,),
        returns=Links,
        status=201,
        max_body_size=LARGEST_FILE + 1_000_000,
    ),
    _GET(
        _TABLE, handlers.show_gm, "Tables", "Show the table as the GM sees it, with its revision."
    ),
    _POST(
        f"{_TABLE}/rename",
        campaigns.rename,
        "Tables",
        "Give the table a new title. Its id and links stay as they are.",
        takes=(NewTitle, RetryOptions),
        returns=Done,
    ),
    _POST(
        f"{_TABLE}/copy",
        campaigns.copy,
        "Tables",
        "Copy the table, as it stands or as it began.",
        takes=(CopyOptions,),
        returns=Links,
        status=201,
    ),
    _POST(
        f"{_TABLE}/delete",
        campaigns.delete,
        "Tables",
        "Delete the table. Its file is kept, to be restored.",
        returns=Deleted,
    ),
    _POST(
        f"{_TABLE}/restore", campaigns.restore, "Tables", "Restore a deleted table.", returns=Links
    ),
    _GET(
        f"{_TABLE}/thumbnail",
        campaigns.thumbnail,
        "Tables",
        "Show a small picture of the table, secrets and all.",
        returns=bytes,
    ),
    _POST(
        f"{_TABLE}/party",
        campaigns.bring_party,
        "Play",
        "Bring another table's party, as they now are, in place of any older copies of them.",
        takes=(OtherTable, RetryOptions),
        returns=Done,
        max_body_size=LARGEST_FILE + 1_000_000,
    ),
    _GET(
        f"{_TABLE}/players",
        handlers.show_players,
        "Tables",
        "Show the table as the players see it.",
        takes=(ViewOptions,),
        returns=PlayersView,
    ),
    _GET(
        f"{_TABLE}/rules",
        handlers.show_rules,
        "Tables",
        "Show the settings and tables in force.",
        returns=dict[str, Setting],
    ),
    _GET(
        f"{_TABLE}/log",
        handlers.show_log,
        "Tables",
        "Read the log, oldest first.",
        takes=(LogPage,),
        returns=list[Entry],
    ),
    _GET(
        f"{_TABLE}/export/{{name}}",
        handlers.export,
        "Tables",
        "Export the table, in the format of the name's extension.",
        takes=(ExportOptions,),
        returns=bytes,
    ),
    _POST(
        f"{_TABLE}/undo",
        partial(handlers.undo_or_redo, Table.undo),
        "Play",
        "Undo one action.",
        takes=(RetryOptions,),
        returns=Done,
    ),
    _POST(
        f"{_TABLE}/redo",
        partial(handlers.undo_or_redo, Table.redo),
        "Play",
        "Redo one action.",
        takes=(RetryOptions,),
        returns=Done,
    ),
    _POST(
        f"{_TABLE}/actions/{{action}}",
        handlers.act,
        "Play",
        choices=ACTIONS,
        takes=(DiceOptions, PhoneOptions, RetryOptions),
        returns=Done,
    ),
    _POST(
        f"{_TABLE}/lines",
        handlers.read_lines,
        "Play",
        "Show how the enter action would read each line. Nothing changes.",
        takes=(Enter,),
        returns=list[ReadLine],
    ),
    _POST(
        f"{_TABLE}/picture",
        handlers.set_picture,
        "Play",
        "Add or replace the map's picture, or line it up with the walls.",
        takes=(PictureOptions, RetryOptions),
        returns=Done,
        max_body_size=LARGEST_FILE + 1_000_000,
    ),
    _POST(
        f"{_TABLE}/storeys",
        handlers.add_map,
        "Play",
        "Add a map file as another storey.",
        takes=(Placement, MapOptions, RetryOptions),
        returns=Done,
        max_body_size=2 * LARGEST_FILE + 1_000_000,
    ),
    _POST(
        f"{_TABLE}/preview",
        handlers.preview,
        "Odds",
        "Show what an attack would catch, and the odds for each.",
        takes=(Attack, MethodOptions),
    ),
    _POST(
        f"{_TABLE}/odds",
        handlers.table_odds,
        "Odds",
        "Give an attack's odds, over any ranges or choices of attacks and targets.",
        takes=(Attack, MethodOptions, SweepOptions),
    ),
    _POST(
        f"{_TABLE}/simulate",
        handlers.table_odds,
        "Odds",
        "Repeat an attack, or let the clock run, many times over. Nothing changes.",
        takes=(Attack, RepeatOptions, MethodOptions, SweepOptions),
    ),
    _POST(
        "/api/odds/{question}",
        handlers.odds,
        "Odds",
        choices=QUESTIONS,
        takes=(MethodOptions, SweepOptions, HouseRules),
    ),
    _POST(
        "/api/rulings/{ruling}",
        handlers.ruling,
        "Rulings",
        choices=RULINGS,
        takes=(DiceOptions, HouseRules),
    ),
    _GET(f"{_TABLE}/links", handlers.show_links, "Links", "Show the players' link.", returns=Links),
    _POST(
        f"{_TABLE}/links/renew",
        handlers.renew_players_link,
        "Links",
        "Replace the players' link.",
        returns=Links,
    ),
    _GET(
        f"{_TABLE}/links/personal",
        phone_handlers.show_links,
        "Links",
        "Show each character's link.",
        returns=dict[str, str],
    ),
    _POST(
        f"{_TABLE}/links/personal/renew",
        phone_handlers.renew_link,
        "Links",
        "Replace one character's link.",
        takes=(Character,),
        returns=dict[str, str],
    ),
    _GET(
        f"{_TABLE}/switches",
        phone_handlers.show_switches,
        "Players",
        "Show what players may do.",
        returns=dict[str, bool],
    ),
    _POST(
        f"{_TABLE}/switches",
        phone_handlers.set_switches,
        "Players",
        "Change what players may do. A switch that is left out stays as it is.",
        takes=(Switches,),
        returns=dict[str, bool],
    ),
    _GET(
        f"{_TABLE}/rolls",
        phone_handlers.show_rolls,
        "Players",
        "List the rolls that players are being asked for.",
        returns=list[WaitingRoll],
    ),
    _POST(
        f"{_TABLE}/rolls",
        phone_handlers.answer_rolls,
        "Players",
        "Roll for a player, or for all of them.",
        takes=(RollAnswer,),
        returns=list[WaitingRoll],
    ),
    _POST(
        f"{_TABLE}/rolls/cancel",
        phone_handlers.cancel_rolls,
        "Players",
        "Call off the action that is waiting for rolls.",
        returns=list[WaitingRoll],
    ),
    _POST("/api/token/renew", handlers.renew_gm_token, "Links", "Replace the GM's token."),
]
