"""Writing a table out in other formats."""

import os
import shutil
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path, PurePath
from typing import NamedTuple

from petard.formats import log
from petard.formats import scene as scene_file
from petard.formats.options import MAP_SUFFIXES, Export
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at, file_errors
from petard.parsing.words import listed
from petard.scene.storeys import check_storey
from petard.scene.visibility import public_title
from petard.table.storage import draft_beside
from petard.table.table import Table


class Written(NamedTuple):
    """The files that an export wrote, and any notes for the GM."""

    paths: list[Path]
    notes: tuple[str, ...]


def export(
    table: Table,
    out: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    gm: bool = False,
    fog: bool = True,
    player: bool = False,
    storey: int | None = None,
) -> Written:
    """Write the format that the extension names, and return what was written.

    A Foundry scene may have a picture beside it. The options are those of `exported`.
    """
    out = Path(out)
    _check_writable(table, out, overwrite)
    with at(out):
        files, notes = exported(table, out.name, gm=gm, fog=fog, player=player, storey=storey)
    paths = [out.with_name(name) for name in files]
    for path in paths:
        _check_writable(table, path, overwrite)
    _write(dict(zip(paths, files.values(), strict=True)))
    return Written(paths, notes)


def exported(
    table: Table,
    name: str,
    *,
    gm: bool = False,
    fog: bool = True,
    player: bool = False,
    storey: int | None = None,
) -> Export:
    """Return the files that `export` would write, as bytes.

    A .png is the players' picture, with `fog` over dark zones, or with `gm` it is the GM's.
    A .md is the GM's log, or with `player` the players'. `storey` picks one storey of a map.
    """
    scene, suffix = table.scene, PurePath(name).suffix.lower()
    if gm and player:
        raise Refused("give ", Key("gm"), " or ", Key("player"), ", not both.")
    if player and suffix not in (".md", ".png"):
        raise Refused(
            "only a .md log or a .png has a players' version. Leave out ", Key("player"), "."
        )
    if (gm or not fog) and suffix != ".png":
        raise Refused(
            "that choice is only for a .png. Leave out ",
            Key("gm") if gm else Key("fog", False),
            ".",
        )
    if storey is not None and suffix not in MAP_SUFFIXES:
        raise Refused("only a map shows one storey. Leave out ", Key("storey"), ".")
    check_storey(scene, storey or 0)
    if player and suffix == ".md":
        rounds = [
            (f"Round {round}", [line for news in seen for line in news.lines])
            for round, seen in groupby(table.news(), lambda news: news.round)
        ]
        # The table's file name is not used, since it is often the map's secret name.
        return Export({name: log.dump(public_title(scene) or "Players' log", rounds).encode()})
    if suffix == ".toml":
        return Export({name: scene_file.dump(scene).encode()})
    if suffix == ".md":
        entries = [(e.heading, map(str, e.lines[1:])) for e in table.log()]
        return Export({name: log.dump(scene.title or table.path.stem, entries).encode()})
    if suffix not in MAP_SUFFIXES:
        raise Refused(f"end the name in {listed(['.toml', '.md', *MAP_SUFFIXES], 'or')}.")
    from petard.table import map_exports

    return map_exports.export(scene, table.file, name, gm, fog, storey)


def _write(files: dict[Path, bytes]) -> None:
    """Write drafts of all the files before replacing any, so that a failure changes none."""
    with ExitStack() as stack:
        drafts = {}
        for path, data in files.items():
            target = path.resolve()  # A link is written through, and stays a link.
            draft = draft_beside(target)
            with at(path), file_errors(), draft.open("xb") as file:
                stack.callback(draft.unlink, missing_ok=True)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                if target.exists():
                    shutil.copymode(target, draft)
            drafts[draft] = target
        # The picture goes first, so that no scene ever points to one that is missing.
        for draft, target in reversed(drafts.items()):
            with at(target), file_errors():
                draft.replace(target)


def _check_writable(table: Table, path: Path, overwrite: bool) -> None:
    with at(path), file_errors():
        if path.exists() and path.samefile(table.path):
            raise Refused("that is the table's own file. Choose another name.")
        if os.path.lexists(path) and not overwrite:
            raise Refused(
                "it already exists. Choose another name, or give ", Key("overwrite", True), "."
            )
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise Refused("it is read-only, or not a file. Choose another name.")
