"""A scene in play: its storage, its log, and what each audience may see."""

from petard.table import sources
from petard.table.history import Entry
from petard.table.news import News
from petard.table.table import Result, Stale, Table
from petard.views.gm import GmView, gm_view
from petard.views.players import PlayersView, players_view

__all__ = [
    "Entry",
    "GmView",
    "News",
    "PlayersView",
    "Result",
    "Stale",
    "Table",
    "gm_view",
    "players_view",
    "sources",
]
