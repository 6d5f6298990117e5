"""The finished shards of a campaign, in SQLite, so that it can resume.

Its *identity* says what makes two runs the same campaign. Journals of every release must resume, so
a key keeps its name and its meaning, and a new option adds its key only when it is used.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tempter.checking.campaigns.fingerprints import UsersCode, digest, find_recorded, fingerprint
from tempter.checking.problem import Record
from tempter.puzzles.errors import InputError
from tempter.puzzles.tiles import TileSet

Layout = tuple[str | None, str | None]
"""The format's name and the input's template, where the user gave them."""

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"TMPT")


class Journal:
    """Holds the file's lock until it is closed. The system frees it if we are killed."""

    def __init__(
        self, file: Path, identity: Mapping[str, object], code: UsersCode | None = None
    ) -> None:
        """Begin a journal, or resume one that has this identity and the same code."""
        self._file, self._opened = file, set[str]()
        if code:
            identity = {**identity, "files": code.files(), "imports": fingerprint(code.opened)}
        with self._explained():
            self._db = sqlite3.connect(file, timeout=0.5, isolation_level=None)
            try:
                self._open(json.loads(json.dumps(identity)))
            except BaseException:
                self.close()
                raise

    def get(self, shard: int) -> Any:
        """Return the shard's record, or None if it has not finished."""
        with self._explained():
            row = self._db.execute("SELECT record FROM shards WHERE id = ?", (shard,)).fetchone()
            return row and json.loads(row[0])

    def put(self, shard: int, record: object) -> None:
        """Keep a finished shard's record, on the disk, before this returns.

        The files that the shard has `opened` join those that must not change.
        """
        opened = record.pop("opened", ()) if isinstance(record, dict) else ()
        with self._explained():
            if fresh := fingerprint(set(opened) - self._opened):
                self._opened.update(opened)
                self._store_imports(fresh)
            self._db.execute("INSERT INTO shards VALUES (?, ?)", (shard, json.dumps(record)))

    def close(self) -> None:
        """Let another run have it."""
        self._db.close()

    def _open(self, identity: Record) -> None:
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

    def _check(self, identity: Record) -> None:
        if self._one("PRAGMA application_id") != _APPLICATION_ID:
            raise self._refusal("it is a database, but not a journal")
        if (version := self._one("PRAGMA user_version")) > FORMAT_VERSION:
            raise self._refusal(f"its format, {version}, is newer than ours: upgrade tempter")
        stored = json.loads(self._one("SELECT identity FROM campaign"))
        if _is_regrouped(stored, identity):
            stored = self._regroup(stored, identity)
        imports = stored.pop("imports", {})
        if key := _first_difference(stored, {k: v for k, v in identity.items() if k != "imports"}):
            then, now = stored.get(key), identity.get(key)
            if key == "files" and then is not None and now is not None:
                raise self._refusal(f"a program has changed ({_first_difference(then, now)})")
            raise self._refusal(f"it is of another campaign ({key}: {then} there, {now} here)")
        for name, recorded in imports.items():
            if digest(find_recorded(name)) != recorded:
                raise self._refusal(f"a file that the run uses has changed ({name})")
        self._store_imports(identity.get("imports", {}))

    def _store_imports(self, fresh: Mapping[str, str | None]) -> None:
        """Add these digests to the identity. A file keeps the one that it had when first seen."""
        stored = json.loads(self._one("SELECT identity FROM campaign"))
        if fresh.keys() - stored.get("imports", {}):
            stored["imports"] = {**fresh, **stored.get("imports", {})}
            self._db.execute("UPDATE campaign SET identity = ?", (json.dumps(stored),))

    def _regroup(self, stored: Record, identity: Record) -> Record:
        """Keep the shards of the programs that are as they were, and return the new identity.

        A program's shards are numbered by its place. One beside a file that has joined another
        program may have changed, so it is checked afresh.
        """
        then, now = stored["programs"], identity["programs"]
        changed = {Path(name).parent for name in then if name not in now}
        stride = 1 << 40 if stored["exhaustive"] else 1
        shards = self._db.execute("SELECT id, record FROM shards").fetchall()
        self._db.execute("DELETE FROM shards")
        for shard, record in shards:
            if Path(name := then[shard // stride]).parent not in changed:
                self.put(now.index(name) * stride + shard % stride, json.loads(record))
        # A file that both know keeps its old digest, so that a change is refused.
        files = {name: stored["files"].get(name, new) for name, new in identity["files"].items()}
        updated = stored | {"programs": now, "files": files}
        self._db.execute("UPDATE campaign SET identity = ?", (json.dumps(updated),))
        return dict(updated)

    def _one(self, query: str) -> Any:
        return self._db.execute(query).fetchone()[0]

    def _refusal(self, cause: str) -> InputError:
        advice = "It is left as it was; name another file to start afresh"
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


def identify_crosscheck(
    command: Sequence[str],
    solvers: Sequence[str],
    layout: Layout,
    tiles: TileSet | None,
    up_to_symmetry: bool,
    seconds: float | None,
    cases: Mapping[str, object],
) -> Record:
    """Return the identity of a run of solvers. They are as given, since the default may grow."""
    return {
        "command": " ".join(command),
        "solvers": solvers,
        "format": layout,
        **_of_tiles(tiles),
        **({"up to symmetry": True} if up_to_symmetry else {}),
        "time limit": seconds,
        **cases,
    }


def identify_check(
    kind: str,
    programs: Sequence[str],
    layout: Layout,
    feed: str | None,
    tiles: TileSet | None,
    limits: tuple[float | None, float | None],
    exhaustive: str | None,
    search: tuple[int, float, int | None, bool],
) -> Record:
    """Return the identity of a run of programs. `search` is seed, budget, side and sanitizing."""
    return {
        "command": f"check {kind}",
        "programs": programs,
        "format": layout,
        **({"feed": feed} if feed else {}),
        **_of_tiles(tiles),
        "limits": limits,
        "exhaustive": exhaustive,
        "search": () if exhaustive else search,
    }


def _of_tiles(tiles: TileSet | None) -> Record:
    if tiles is None:
        return {"tiles": None}
    copies = {"copies": [piece.copies for piece in tiles.pieces]} if tiles.is_limited else {}
    return {"tiles": tiles.shapes, **copies, **tiles.options}


def _is_regrouped(stored: Record, identity: Record) -> bool:
    """Return whether `check` now sorts into other programs the files that a journal took singly."""
    then, now = set(stored.get("programs", ())), set(identity.get("programs", ()))
    folders, helpers = now - then, {Path(each).absolute() for each in identity.get("imports", {})}
    return (
        then != now
        and all(any(Path(folder) in Path(old).parents for old in then) for folder in folders)
        and all(
            Path(old).absolute() in helpers
            or not set(map(Path, folders)).isdisjoint(Path(old).parents)
            for old in then - now
        )
    )


def _first_difference(then: Record, now: Record) -> str | None:
    return next((key for key in then | now if then.get(key) != now.get(key)), None)
