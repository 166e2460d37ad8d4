from contextlib import ExitStack
from typing import Any

from django.core.files import File
from django.db.models.fields.files import FieldFile


class NewFiles(ExitStack):
    """Files that are removed again when the block ends, unless it has called `keep`.

    They are written before the transaction that records them, so that a large one never holds SQLite's write lock.
    """

    def write(self, field: FieldFile, content: "File[Any]") -> None:
        # The model chooses the path.
        field.save("new", content, save=False)
        self.callback(field.delete, save=False)

    def keep(self) -> None:
        self.pop_all()
