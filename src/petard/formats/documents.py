"""The documents in a file of JSON or YAML. A file may hold several, as a Foundry pack does."""

import json
import re
from collections.abc import Iterator
from typing import Any

from petard.formats.file_types import READS, check_text
from petard.parsing.refusals import Refused

LARGEST_YAML = 30_000_000
DEEPEST_YAML = 100
MOST_YAML_VALUES = 2_000_000
"""Keys and values, each of which takes the parser about 500 bytes. A wall has about 27."""

_CUT_OFF = "the file is cut off. Export or download it again."
_SPACE = re.compile(r"\s*")


def text_of(data: bytes) -> str:
    """Return the text of a JSON file."""
    try:
        return data.decode(json.detect_encoding(data), "surrogatepass")
    except UnicodeDecodeError as error:
        check_text(data, "a map")
        if not data.lstrip().startswith(b"{"):
            raise Refused(f"it is text, not a map. {READS}") from None
        if error.end == len(error.object):
            raise Refused(_CUT_OFF) from None
        raise Refused("its JSON was saved in an old text encoding. Export it again.") from None


def in_json(text: str) -> Iterator[Any]:
    """Yield each JSON value of a text."""
    decoder, start = json.JSONDecoder(), _after_space(text, 0)
    if start == len(text):
        raise Refused("the file is empty.")
    while start < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise Refused(_not_json(error)) from None
        except (RecursionError, ValueError):
            raise Refused(f"it is JSON, but not a map. {READS}") from None
        yield value
        start = _after_space(text, end)


def _after_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _not_json(error: json.JSONDecodeError) -> str:
    start, rest = error.doc.lstrip()[0], error.doc[error.pos :]
    if start not in "{[":
        return f"it is {'a web page or XML' if start == '<' else 'text'}, not a map. {READS}"
    if error.msg.startswith("Unterminated") or not ("}" in rest or "]" in rest):
        return _CUT_OFF
    return f"its JSON is broken at line {error.lineno}, column {error.colno}. Export it again."


def in_yaml(data: bytes) -> list[Any]:
    """Return the documents of a YAML file, with only the types that JSON has."""
    import yaml

    if len(data) > LARGEST_YAML:
        raise Refused(f"a YAML file can be at most {LARGEST_YAML // 10**6} MB.")
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        _check_shape(yaml.parse(data, loader))
        documents = list(yaml.load_all(data, loader))
        plain: list[Any] = json.loads(json.dumps(documents, default=str, skipkeys=True))
    except yaml.reader.ReaderError:
        check_text(data, "a map")
        raise Refused("its YAML has stray bytes, or is in an old text encoding.") from None
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Refused(f"its YAML is broken{line}: {error.problem}.") from None
    except Refused:
        raise
    except (yaml.YAMLError, ValueError, RecursionError, KeyError, AttributeError) as error:
        raise Refused(f"its YAML holds a value that cannot be read: {error!s:.100}.") from None
    return plain


def _check_shape(events: Iterator[Any]) -> None:
    """Refuse a file that would overflow the parser's stack or fill the memory."""
    import yaml

    size, sizes, starts = 0, dict[str, int](), list[tuple[str, int]]()
    for count, event in enumerate(events):
        if count > MOST_YAML_VALUES:
            raise Refused(
                f"its YAML holds over {MOST_YAML_VALUES:,} keys and values. "
                "In Foundry, export just the scene, as JSON."
            )
        if isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor or "", 0)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor or ""] = len(event.value) + 1
            size += len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            starts.append((event.anchor or "", size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = starts.pop()
            sizes[anchor] = size - start
        if size > LARGEST_YAML or len(starts) > DEEPEST_YAML:
            raise Refused("its YAML nests or repeats itself far more than a scene does.")
