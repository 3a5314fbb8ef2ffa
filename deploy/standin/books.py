"""Everything the stand-in knows, as JSON objects in one SQLite file."""

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from deploy.standin.errors import missing

Record = dict[str, Any]

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, kind TEXT, parent TEXT, body TEXT);
CREATE INDEX IF NOT EXISTS records_by_parent ON records (kind, parent);
"""
PREFIXES = {
    "account_link": "link",
    "charge": "ch",
    "checkout.session": "cs_test",
    "delivery": "dlv",
    "dispute": "dp",
    "event": "evt",
    "payment_intent": "pi",
    "payment_method": "pm",
    "refund": "re",
    "v2.core.account": "acct",
    "v2.core.event": "evt",
}


def new_record(kind: str, **fields: Any) -> Record:
    return {
        "id": f"{PREFIXES[kind]}_{secrets.token_hex(12)}",
        "object": kind,
        "created": int(time.time()),
        "livemode": False,
        **fields,
    }


class Books:
    """Each record names the connected account that owns it in `account`."""

    def __init__(self, directory: Path) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(directory / "books.sqlite3", check_same_thread=False)
        self._database.executescript(SCHEMA)
        self._lock = threading.RLock()
        self._depth = 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One caller at a time; an effect, its events and its stored answer commit together."""
        with self._lock:
            self._depth += 1
            savepoint = f"level{self._depth}"
            self._database.execute(f"SAVEPOINT {savepoint}")
            try:
                yield
            except BaseException:
                self._database.execute(f"ROLLBACK TO {savepoint}")
                raise
            finally:
                self._database.execute(f"RELEASE {savepoint}")
                self._depth -= 1

    def save(self, record: Record) -> Record:
        self._run(
            "INSERT INTO records VALUES (?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET body = excluded.body",
            record["id"],
            record["object"],
            record.get("payment_intent") or record.get("to"),
            json.dumps(record),
        )
        return record

    def find(self, kind: str, key: str) -> Record | None:
        found = self._run("SELECT body FROM records WHERE kind = ? AND id = ?", kind, key)
        return found[0] if found else None

    def get(self, kind: str, key: str, account: str | None = None) -> Record:
        """One account cannot see another's records."""
        record = self.find(kind, key)
        if record is None or (account is not None and record["account"] != account):
            raise missing(f"{kind}: '{key}'")
        return record

    def all(self, kind: str) -> list[Record]:
        return self._run("SELECT body FROM records WHERE kind = ? ORDER BY rowid", kind)

    def under(self, kind: str, parent: str) -> list[Record]:
        """Those of one payment intent, or to one phone."""
        return self._run(
            "SELECT body FROM records WHERE kind = ? AND parent = ? ORDER BY rowid",
            kind,
            parent,
        )

    def delete(self, record: Record) -> None:
        self._run("DELETE FROM records WHERE id = ?", record["id"])

    def clear(self) -> None:
        self._run("DELETE FROM records")

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _run(self, sql: str, *values: str | None) -> list[Record]:
        with self.transaction():
            return [json.loads(body) for (body,) in self._database.execute(sql, values)]
