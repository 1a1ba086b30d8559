#!/usr/bin/env python3
"""Times the start of a server, and pages of its API, on a large database.

The database is made in FOLDER if it is not there. One account has played a tenth of the matches.
"""

import argparse
import http.client
import json
import sqlite3
import statistics
import time
from pathlib import Path

from live import serving

LINE = json.dumps(
    {
        "event": "result", "room": "k3vq8xna", "match": 1, "map": "confluence", "seed": 3880384537,
        "ending": "win", "winners": [0], "ticks": 7200, "tick_rate": 60, "names": ["%1", "%2"],
        "armies": [7804, 0],
        "controllers": [[{"name": name, "bot": None, "ticks": 7200}] for name in ("%1", "%2")],
        "recording": "20261225-104039-k3vq8xna.spate", "scores": [7804, 0],
        "traits": ["none", "none"], "handicaps": [0, 0], "id": 0, "time": "2026-12-25T10:40:44Z",
        "rated": True,
        "players": [
            {"name": name, "team": team, "won": not team, "left": False, "rating_before": 1000,
             "rating_after": 1138}
            for team, name in enumerate(("%1", "%2"))
        ],
    },
    separators=(",", ":"),
)

# sp_claimed_name_key of two names. The other accounts get made-up keys.
KEYS = {"Ada": 7574285342802214959, "Bob": 1442208253991303397}

FILL = """
CREATE TEMP TABLE pairs AS
    WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < {results})
    SELECT id, iif(id % 10, 2 + id * 7919 % ({accounts} - 1), 1) AS one,
        2 + id * 104729 % ({accounts} - 1) AS other, id % 7 > 0 AS public FROM n;
INSERT INTO accounts (id, name, name_key, created)
    SELECT id, 'Player ' || id, random(), 1800000000 FROM pairs WHERE id <= {accounts};
INSERT INTO devices (id, account, added) SELECT randomblob(32), id, created FROM accounts;
INSERT INTO ratings SELECT id, 25, 2, iif(id <= 2, 0, 500 + id * 31 % 2000), 20, 10 FROM accounts;
INSERT INTO results SELECT id, randomblob(16), public, replace(replace(replace(
    '{line}', '%1', 'Player ' || one), '%2', 'Player ' || other), '"id":0', '"id":' || id)
    FROM pairs;
INSERT INTO participants SELECT * FROM (
    SELECT one, id, 0, 'Player ' || one, public, 1800000000 + id, 1138 FROM pairs UNION ALL
    SELECT other, id, 1, 'Player ' || other, public, 1800000000 + id, 927 FROM pairs) ORDER BY 1, 2;
"""


def make_database(spate: str, folder: Path, accounts: int, results: int) -> None:
    with serving(spate, ["--data", str(folder)]):
        pass
    database = sqlite3.connect(folder / "spate.db")
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -300000")
    database.executescript(FILL.format(accounts=accounts, results=results, line=LINE))
    for number, (name, key) in enumerate(KEYS.items(), 1):
        database.execute(
            "UPDATE accounts SET name = ?, name_key = ? WHERE id = ?", (name, key, number)
        )
    database.commit()
    database.executescript("PRAGMA journal_mode = WAL")
    database.close()


def milliseconds_for(address: str, path: str) -> float:
    began = time.perf_counter()
    connection = http.client.HTTPConnection(address, timeout=30)
    connection.request("GET", path)
    response = connection.getresponse()
    body = response.read()
    taken = time.perf_counter() - began
    connection.close()
    page = json.loads(body)
    if not any(page.get(key) for key in ("results", "players", "rooms")):
        raise SystemExit(f"{path} has nothing in it: {response.status} {page}")
    return taken * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spate")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--accounts", type=int, default=100_000)
    parser.add_argument("--results", type=int, default=1_000_000)
    options = parser.parse_args()
    file = options.folder / "spate.db"
    if not file.exists():
        make_database(options.spate, options.folder, options.accounts, options.results)
    print(f"the database has {file.stat().st_size / 1e6:,.0f} MB")
    began = time.perf_counter()
    with serving(options.spate, ["--data", str(options.folder)]) as (_, address):
        milliseconds_for(address, "/api/results")
        print(f"from the start to the first page: {(time.perf_counter() - began) * 1000:.0f} ms")
        print(f"{'ms for 100 entries':48}first  median  slowest of 50")
        for page in (
            "rooms?", "results?", f"results?before={options.results // 2}&", "results?before=200&",
            "leaderboard?", f"leaderboard?skip={options.accounts - 100}&", "players/Bob?",
            "players/Ada?", "players/Ada?before=2000&",
        ):
            times = [milliseconds_for(address, f"/api/{page}limit=100") for _ in range(50)]
            print(
                f"/api/{page[:-1]:43}{times[0]:5.1f}{statistics.median(times):8.1f}"
                f"{max(times):9.1f}"
            )


if __name__ == "__main__":
    main()
