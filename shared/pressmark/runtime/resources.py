"""What one service owns. Nothing is opened until it is first used, so a process may fork before that."""

from functools import cached_property

from pressmark.runtime.blobs import Blobs
from pressmark.runtime.database import Database
from pressmark.runtime.holds import Holds
from pressmark.runtime.settings import settings
from pressmark.runtime.tables import RuntimeTables


class Resources:
    def __init__(self, name: str) -> None:
        self.name = name
        self.tables = RuntimeTables(name)
        self.holds = Holds(self.tables.holds)

    @cached_property
    def database(self) -> Database:
        return Database(settings().data_dir / "records" / f"{self.name}.sqlite")

    @cached_property
    def blobs(self) -> Blobs:
        return Blobs(settings().data_dir / "blobs" / self.name)
