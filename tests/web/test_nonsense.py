"""Seeded nonsense for every route. PETARD_NONSENSE=20000 makes a long run of it."""

import os
from collections import Counter
from random import Random
from urllib.parse import quote, urlsplit

from petard.formats.options import MapOptions
from petard.odds import QUESTIONS
from petard.parsing.values import fields
from petard.rulings import RULINGS
from petard.scene.actions import ACTIONS, Attack
from petard.scene.document.entries import keys_of
from petard.scene.scene import KINDS
from petard.web.pages.panels import PANELS
from tests.maps.builders import encoded, uvtt
from tests.web.serving import token_in, watching

CALLS = int(os.environ.get("PETARD_NONSENSE", "600"))

ODD = ["", " ", "-1", "1e400", "nan", "é", "\0", "a:b", ":", "=1", "<b>'\"", "../..", "%", "9" * 30]
ODD += [None, True, 0, -1, 10**20, 1e300, 0.5, [], {}, [[]], [None], {"a": {}}, "x" * 300]
NAMES = ["maren", "sella", "raider-2", "barracks", "stable", "curtain-wall", "stable-wall"]
PLACES = ["50,31", "0,0", "20,20", "60,45", [1e6, 1e6], [-5, 3]]
LIKELY = {
    **dict.fromkeys(["at", "origin", "corner"], PLACES),
    **dict.fromkeys(["damage", "extra", "expression"], ("2d6", "1", "d4!", "3 LSD")),
    **dict.fromkeys(["duration", "every", "wait"], ("1 minute", "phase", "2")),
    "attack": ["trebuchet", "ram", "ballista"],
    "area": ["20 ft cone", "10 ft radius", "30 ft line", "5 ft cube"],
    "to": [*PLACES, *NAMES],
    "points": [5, 50, [[20, 20], [30, 20]], [[20, 20]], [[1, 1], [1, 1]]],
    "kind": [*KINDS, "wall", "door"],
    "material": ["oak", "10 MSR", "bedrock"],
    "structures": ["curtain-wall", "brick"],
    "layers": ["5 LSR"],
    "action": list(ACTIONS),
    "tool": ["paint", "wall", "door"],
    "ask": ["party", "all"],
}
KEYS = [key for kind in KINDS for key in keys_of(kind)]


def value(chance, key, field=None):
    """Usually one that fits, so that calls get past the reader."""
    if chance.random() < 0.12:
        return chance.choice(ODD)
    if key in ("values", "scene", "with", "rules"):
        return {each: value(chance, each) for each in chance.sample(KEYS, chance.randint(0, 2))}
    if field and isinstance(field.default, bool):
        return chance.random() < 0.5
    named = key in ("name", "names", "text") or (field and "names" in field.hints)
    return chance.choice(LIKELY.get(key) or (NAMES if named else [1, 2, 4, 6]))


def body(chance, kind=None, more=()):
    known = fields(kind) if kind else {}
    first = getattr(kind, "arguments", ())
    keys = [k for k in known if chance.random() < (0.9 if known[k].required or k in first else 0.1)]
    keys += [key for key in more if chance.random() < (0.1 if kind else 0.5)]
    return {key: value(chance, key, known.get(key)) for key in keys}


def calls(chance, table):
    """One call of each sort, as (method, path, what it carries)."""

    def post(path, *kinds, **fixed):
        return "POST", path, {"json": body(chance, *kinds) | fixed}

    def get(path, *kinds):
        return "GET", path, {"params": {k: str(v) for k, v in body(chance, *kinds).items()}}

    word = quote(str(chance.choice(ODD)), safe="")
    for name, kind in ACTIONS.items():
        yield post(f"{table.path}/actions/{name}", kind, ["dice", "ask", "seed", "answers"])
    for name, kind in RULINGS.items():
        yield post(f"/api/rulings/{name}", kind, ["dice", "ask", "seed", "rules"])
    for part in PANELS:
        keys = ["kind", "name", "attack", "action", "tool", "with", "before", "text"]
        yield post(f"{table.page}parts/{part}", None, keys)
    name, question = chance.choice(list(QUESTIONS.items()))
    yield post(f"/api/odds/{name}", question, ["exact", "seed", "rules"])
    yield get(f"/odds/{name}{chance.choice(['', '/answer', '/csv'])}", question, ["rules"])
    yield post(f"{table.path}/preview", Attack, ["exact", "seed"])
    yield post(f"{table.path}/simulate", Attack, ["hits", "every", "wait"], trials=3)
    yield post(f"{table.page}preview", Attack)
    yield post(f"{table.path}/{chance.choice(['undo', 'redo'])}")
    yield post("/api/tables", None, ["scene"])
    options = {key: str(each) for key, each in body(chance, MapOptions).items()}
    file = word, encoded(uvtt())[: chance.choice([0, 50, None])]
    yield "POST", "/api/tables", {"data": options, "files": {"file": file}}
    yield get(f"{table.path}/log", None, ["last", "before"])
    yield get(f"{table.path}/export/{word}{chance.choice(['.md', '.toml', ''])}", None, ["gm"])
    seat = urlsplit(table.players_link).path
    for start in "/tables/", "/static/", "/odds/", f"{table.page}tiles/", f"{seat}tiles/":
        yield get(start + word)
    yield get(f"/static/ground/{word}.webp")
    yield get(f"{seat}view")


def test_no_call_causes_a_server_error(served):
    chance, statuses, failures = Random(1), Counter(), []
    while statuses.total() < CALLS:
        table = served.table()
        player = {"Authorization": f"Bearer {token_in(table.players_link)}"}
        for method, path, carried in [each for _ in range(5) for each in calls(chance, table)]:
            headers = player if path.startswith("/play/") else {}
            reply = served.api.request(method, path, headers=headers, **carried)
            statuses[reply.status_code] += 1
            if reply.is_server_error:
                failures.append((path, carried))
        # Whatever the table has become, both screens can still be drawn.
        with table.players() as phone:
            for client, path in (served.api, f"{table.page}events"), (phone, "events"):
                with watching(client, path) as events:
                    assert next(events)[0] == "whole"
    assert failures == []
    assert statuses[200] > statuses.total() / 5, statuses
