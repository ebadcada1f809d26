"""One Delta table, through the deltalake library.

Each of our transactions leaves three numbers in the table, as what Delta calls applications' versions: our commit's
number, which makes it safe to repeat; a checksum of the table's files, which shows another program's work; and the
table's own version, to which that work can be undone.
"""

import hashlib
import posixpath
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from deltalake import CommitProperties, DeltaTable, Schema, Transaction
from deltalake.exceptions import TableNotFoundError
from deltalake.schema import ArrayType
from deltalake.transaction import AddAction, RemoveAction, create_table_with_add_actions

from pagebeam.formats.registry import Dataset
from pagebeam.lake.delta_storage import location
from pagebeam.lake.store import OutputStore
from pagebeam.records.diagnostics import JobError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import MASK, is_secret_name
from pagebeam.sources.storage import filesystem

COMMIT_NUMBER, CHECKSUM, VERSION = "pagebeam", "pagebeam-files", "pagebeam-version"
PROPERTIES = {"delta.checkpointInterval": "10"}  # A reader fetches each version since the last checkpoint.
# Other text gets no statistics: they would keep some of an erased document's words in the log.
TEXT_WITH_STATISTICS = ("document_id", "uri", "status")
_COLOUR = re.compile(r"\x1b\[\d+m")  # deltalake colours its errors, terminal or not.


class Table:
    """A table as it was when opened. It need not exist. Raises JobError if another program has changed its files.

    `files` are named as in the ledger, and `commit_number` is that of our latest commit in it, or 0.
    """

    def __init__(self, store: OutputStore, dataset: Dataset, options: Options) -> None:
        self.folder, self.name = dataset.folder, f"{store.name}/{dataset.folder}"
        self._store, self._dataset, self._options = store, dataset, options
        self._uri, self._settings = location(store.uri(self.folder), options)
        self._open()

    @property
    def exists(self) -> bool:
        return self._table is not None

    def commit(self, number: int, files: set[str], *, same_rows: bool) -> bool:
        """Make these the table's files, in one transaction. If someone else commits first, reopen and say False."""
        version = self._version
        try:
            with self._explained():
                self._commit(number, files, not same_rows)
        except JobError:
            self._open()
            if self._version == version:
                raise
            return False
        return True

    def expired_files(self, retain_hours: int | None) -> list[str]:
        """Those that a vacuum would delete. It looks at the whole folder, since the log forgets a removal in time."""
        with self._explained():
            names = self._table.vacuum(retain_hours, True, False, full=True) if self._table else []
        return [f"{self.folder}/{name}" for name in names]

    def _open(self) -> None:
        self._table: DeltaTable | None = None
        self._version, self.commit_number, self.files = -1, 0, set[str]()
        with self._explained():
            try:
                self._table = table = DeltaTable(self._uri, storage_options=self._settings)
            except TableNotFoundError:
                return
            self._version, self.commit_number = table.version(), table.transaction_version(COMMIT_NUMBER) or 0
            if not self.commit_number:
                raise JobError(
                    f"{self.name} is a Delta table that Pagebeam did not write. Move it, or use another output"
                )
            actions = table.get_add_actions()
            self.files = {f"{self.folder}/{name}" for name in actions["path"].to_pylist()}
            hides_rows = "deletion_vector" in actions.column_names and any(actions["deletion_vector"].to_pylist())
            maps_columns = table.metadata().configuration.get("delta.columnMapping.mode", "none") != "none"
            if hides_rows or maps_columns or table.transaction_version(CHECKSUM) != _checksum(self.files):
                raise self._changed(table)

    def _changed(self, table: DeltaTable) -> JobError:
        """Our next transaction would double the rows that have moved to other files, or bring back deleted ones."""
        ours = table.transaction_version(VERSION) or 0
        later = {commit.get("operation", "") for commit in table.history(table.version() - ours)} - {""}
        operations = ", ".join(sorted(later)) or "as by OPTIMIZE or DELETE"
        return JobError(
            f"another program has changed {self.name} ({operations}), so writing to it could lose or double rows. "
            f"RESTORE it to version {ours}, before any VACUUM. "
            "Or delete its _delta_log folder, and the next run writes that from the ledger"
        )

    def _commit(self, number: int, files: set[str], data_change: bool) -> None:
        now = int(time.time() * 1000)
        described = self._store.each(self._described, new := sorted(files - self.files))
        adds = [
            AddAction(posixpath.basename(name), found[0], {}, now, data_change, found[1])
            for name, found in zip(new, described, strict=True)
            if found
        ]
        removes = [RemoveAction(posixpath.basename(name), data_change, now) for name in sorted(self.files - files)]
        schema = self._schema()
        if self._table and not _fields(schema) <= _fields(self._table.schema()):
            self._table.alter.add_columns(schema.fields, commit_properties=CommitProperties(max_commit_retries=0))
        marks = {
            COMMIT_NUMBER: number,
            CHECKSUM: _checksum([*(files & self.files), *(add.path for add in adds)]),
            VERSION: self._table.version() + 1 if self._table else 0,
        }
        properties = CommitProperties(
            custom_metadata={"userMetadata": f"Pagebeam commit {number}"},
            max_commit_retries=0,  # A retry would not see whether the winner has changed the files.
            app_transactions=[Transaction(*mark) for mark in marks.items()],
        )
        if self._table:
            self._table.create_write_transaction([*adds, *removes], "append", schema, commit_properties=properties)
        else:
            create_table_with_add_actions(
                self._uri,
                schema,
                adds,
                configuration=PROPERTIES,
                storage_options=self._settings,
                commit_properties=properties,
            )

    def _schema(self) -> Schema:
        """Every field may be null, as one is in the files that were written before it was added."""
        from pagebeam.formats.arrow import schema_of

        assert self._dataset.row
        strict = Schema.from_arrow(schema_of(self._dataset.row)).to_json()
        return Schema.from_json(re.sub(r'("(?:nullable|containsNull|valueContainsNull)":)false', r"\1true", strict))

    def _described(self, name: str) -> tuple[int, str] | None:
        """A file's size and statistics. One that has been deleted has none: the next run writes its documents again."""
        import pyarrow.parquet

        fs, path = filesystem(self._store.uri(name), self._options)
        with suppress(FileNotFoundError), fs.open(path, "rb") as file:
            try:
                return file.size, _statistics(pyarrow.parquet.read_metadata(file))
            except pyarrow.ArrowInvalid as error:
                raise JobError(f"{self._store.name}/{name} is damaged ({error}); restore it, or delete it") from None
        return None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except JobError:
            raise
        except Exception as error:  # deltalake and each cloud's library have exceptions of their own.
            cause = " ".join(_COLOUR.sub("", str(error)).split())
            secrets = [value for name, value in self._settings.items() if value and is_secret_name(name)]
            for secret in sorted(secrets, key=len, reverse=True):  # A store may quote the request that it refuses.
                cause = cause.replace(secret, MASK)
            raise JobError(f"cannot use {self.name}: {cause}") from None


def _checksum(files: Iterable[str]) -> int:
    names = "\n".join(sorted(map(posixpath.basename, files)))
    return int.from_bytes(hashlib.sha256(names.encode()).digest()[:7])


def _fields(kind: Any) -> set[str]:
    """The paths of the fields in a schema or a type, at any depth. Those of a map never change."""
    if isinstance(kind, ArrayType):
        return _fields(kind.element_type)
    return {f"{field.name}.{inner}" for field in getattr(kind, "fields", ()) for inner in ("", *_fields(field.type))}


def _statistics(footer: Any) -> str:
    """Those that a Parquet file has for each row group, joined. Readers skip files by them."""
    least, most, nulls = {}, {}, {}
    groups = [footer.row_group(index) for index in range(footer.num_row_groups)]
    for index, column in enumerate(footer.schema):
        parts = [group.column(index).statistics for group in groups]
        if "." not in column.path and all(part is not None for part in parts):
            nulls[column.path] = sum(part.null_count for part in parts)
            wanted = column.physical_type == "INT64" or column.path in TEXT_WITH_STATISTICS
            if wanted and all(part.has_min_max for part in parts):
                least[column.path], most[column.path] = min(part.min for part in parts), max(part.max for part in parts)
    joined = {"numRecords": footer.num_rows, "minValues": least, "maxValues": most, "nullCount": nulls}
    return msgspec.json.encode(joined).decode()
