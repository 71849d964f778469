"""The tokens in the GM's and the players' links. They are saved, so they survive a restart."""

import os
import re
import secrets
import tempfile
import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from petard.parsing.refusals import at, file_errors

GM, LOBBY = "gm", "lobby"
_HOLDER = re.compile(rf"{GM}|{LOBBY}[0-9]{{1,9}}|[0-9a-f]{{2,32}}")
"""A holder comes from a URL and names a file. On Windows, a name such as "con" is a device."""
_FILES = threading.Lock()
"""Windows cannot replace a file while another thread is reading it."""


class Credential(Struct, frozen=True):
    token: str
    table: str = ""
    """For the players, the file of the one table that it opens."""
    onward: str = ""
    """For a lobby, the link that it leads to once the GM has opened a table."""
    table_link_id: str = ""
    """For a personal link, the id in its table's shared link."""

    def matches(self, token: str) -> bool:
        """Return whether a token is the right one, comparing in constant time."""
        return secrets.compare_digest(self.token.encode(), token.encode(errors="replace"))


class TokenStore:
    """Keeps a file for each link's holder: the GM, a lobby, a character or a table's players."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find(self, holder: str) -> Credential | None:
        """Return a holder's credential, read afresh so that a renewal reaches every server."""
        if not _HOLDER.fullmatch(holder):
            return None
        try:
            with _FILES:
                return msgspec.json.decode((self.folder / holder).read_bytes(), type=Credential)
        except (OSError, ValueError):
            return None

    def token(self, holder: str, table: Path | None = None, table_link_id: str = "") -> str:
        """Return a holder's token, making one if there is none."""
        key = self.find(holder)
        return key.token if key else self.renew(holder, table, table_link_id)

    def renew(self, holder: str, table: Path | None = None, table_link_id: str = "") -> str:
        """Replace a holder's token, and return the new one."""
        key = Credential(
            secrets.token_urlsafe(18), table.as_uri() if table else "", table_link_id=table_link_id
        )
        self._save(holder, key)
        return key.token

    def free_lobby(self) -> str:
        """Return a holder for players who have no table yet. It will lead to one table only."""
        lobbies = (f"{LOBBY}{number}" for number in count(1))
        return next(each for each in lobbies if not ((key := self.find(each)) and key.onward))

    def redirect_lobby(self, lobby: str, link: Callable[[], str]) -> None:
        """Make a lobby lead to a link, unless it already leads somewhere."""
        if (key := self.find(lobby)) and not key.onward:
            self._save(lobby, replace(key, onward=link()))

    def _save(self, holder: str, key: Credential) -> None:
        with at(self.folder), file_errors():
            write_atomically(self.folder / holder, msgspec.json.encode(key))

    def forget_all(self) -> None:
        """End every link."""
        with at(self.folder), file_errors():
            for path in self.folder.glob("*"):
                path.unlink()


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file in one step, with one that only its owner can read."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(handle, "wb") as file:
        file.write(data)
    with _FILES:
        Path(draft).replace(path)
