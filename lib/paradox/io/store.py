"""The cache of what took long to compute from a sentence: its translation, or its parse.

`diskcache` does not serve: it cannot read the caches that users have, and it unpickles what it finds.
"""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress

from paradox.io.download import cache_folder

logger = logging.getLogger(__name__)


class Store:
    """An SQLite `table` with the columns `key` and `value`.

    One that does not work costs time, and no result.
    """

    def __init__(self, file: str, table: str, key: str, value: str) -> None:
        self.path, self.table, self.key, self.value = cache_folder() / file, table, key, value
        self.warned = False

    def read(self, sentences: Iterable[str]) -> dict[str, str]:
        """Return what is stored for those of `sentences` that are there."""
        query = f"SELECT {self.key}, {self.value} FROM {self.table} WHERE {self.key} = ?"
        with self._forgiving(), closing(self._connect()) as database:
            return dict(filter(None, (database.execute(query, [each]).fetchone() for each in sentences)))
        return {}

    def write(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Store all `pairs`, or none."""
        with self._forgiving(), closing(self._connect()) as database, database:
            database.executemany(f"INSERT OR REPLACE INTO {self.table} VALUES (?, ?)", pairs)

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.path, timeout=60)
        database.execute(
            f"CREATE TABLE IF NOT EXISTS {self.table} ({self.key} TEXT PRIMARY KEY, {self.value} TEXT)"
        )
        return database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if not self.warned:
                logger.warning("Cannot use the cache %s (%s). Going on without it.", self.path, error)
            self.warned = True
            if type(error) is sqlite3.DatabaseError:  # damaged, and not merely locked or read-only
                with suppress(OSError):
                    self.path.unlink()
