"""The finished shards of a campaign, in SQLite, so that it can resume."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tempter.puzzles.errors import InputError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"TMPT")


class Journal:
    """Holds the file's lock until it is closed. The system frees it if we are killed."""

    def __init__(self, file: Path, identity: Mapping[str, object]) -> None:
        self._file = file
        with self._explained():
            self._db = sqlite3.connect(file, timeout=0.5, isolation_level=None)
            try:
                self._open(json.loads(json.dumps(identity)))
            except BaseException:
                self.close()
                raise

    def get(self, shard: int) -> Any:
        """The shard's record, or None if it has not finished."""
        with self._explained():
            row = self._db.execute("SELECT record FROM shards WHERE id = ?", (shard,)).fetchone()
            return row and json.loads(row[0])

    def put(self, shard: int, record: object) -> None:
        with self._explained():
            self._db.execute("INSERT INTO shards VALUES (?, ?)", (shard, json.dumps(record)))

    def close(self) -> None:
        self._db.close()

    def _open(self, identity: dict[str, object]) -> None:
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        self._db.execute("PRAGMA cache_size = 64")
        self._db.execute("BEGIN EXCLUSIVE")
        if self._one("SELECT count(*) FROM sqlite_master") or self._one("PRAGMA application_id"):
            self._check(identity)
        else:
            self._db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            self._db.execute("CREATE TABLE campaign (identity TEXT NOT NULL)")
            self._db.execute("CREATE TABLE shards (id INTEGER PRIMARY KEY, record TEXT NOT NULL)")
            self._db.execute("INSERT INTO campaign VALUES (?)", (json.dumps(identity),))
        self._db.execute("COMMIT")

    def _check(self, identity: dict[str, object]) -> None:
        if self._one("PRAGMA application_id") != _APPLICATION_ID:
            raise self._refusal("it is a database, but not a journal")
        if (version := self._one("PRAGMA user_version")) > FORMAT_VERSION:
            raise self._refusal(f"its format, {version}, is newer than ours: upgrade tempter")
        stored = json.loads(self._one("SELECT identity FROM campaign"))
        for key in stored | identity:
            if (then := stored.get(key)) != (now := identity.get(key)):
                cause = "a program has changed" if key == "files" else "it is of another campaign"
                raise self._refusal(f"{cause} ({key}: {then} there, {now} here)")

    def _one(self, query: str) -> Any:
        return self._db.execute(query).fetchone()[0]

    def _refusal(self, cause: str) -> InputError:
        advice = "It is left as it was; give --journal another file to start afresh"
        return InputError(f"cannot use the journal {self._file}: {cause}. {advice}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError:
            raise self._refusal("it is damaged") from None
        except sqlite3.Error as error:
            name = error.sqlite_errorname
            if name.startswith("SQLITE_BUSY"):
                raise self._refusal("another run holds it") from None
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise InputError(
                    f"cannot write the journal {self._file}: {error}. Is the disk full? "
                    "What was finished is kept: make room, and run the same command again"
                ) from None
            raise self._refusal(str(error)) from None
