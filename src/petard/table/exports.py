"""Writing a table out in other formats."""

import os
from pathlib import Path

from petard.errors import Refused, at, file_errors
from petard.formats import log, scene
from petard.table.table import Table


def export(table: Table, out: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write the format that the extension names."""
    out = Path(out)
    with at(out), file_errors():
        match out.suffix.lower():
            case ".toml":
                text = scene.dump(table.scene)
            case ".md":
                entries = [(e.heading, map(str, e.lines[1:])) for e in table.log()]
                text = log.dump(table.scene.title or table.path.stem, entries)
            case _:
                raise Refused("end the name in .toml or .md.")
        if out.exists() and not overwrite:
            raise Refused("it already exists. Choose another name, or give --force.")
        out.write_text(text, encoding="utf-8")
