"""A scene in play: its storage, its log, and what each audience may see."""

from petard.table.history import Entry, News
from petard.table.players import PlayersView, players_view
from petard.table.table import Result, Stale, Table
from petard.table.views import gm_view

__all__ = ["Entry", "News", "PlayersView", "Result", "Stale", "Table", "gm_view", "players_view"]
