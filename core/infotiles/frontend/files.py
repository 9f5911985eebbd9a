"""What readers accept, and their parts that a front end needs by themselves."""

from ..readers.files import decoded, read_bytes
from ..readers.tables.reading import SUFFIXES, column_named, table_for_choosing
from ..readers.tables.values import as_labels

TABLE_SUFFIXES = (*SUFFIXES, ".data", ".zip")

__all__ = ["TABLE_SUFFIXES", "as_labels", "column_named", "decoded", "read_bytes", "table_for_choosing"]
