"""A user's table of wordings that mean the same."""

from pathlib import Path

from causemine.errors import ReadError
from causemine.readers.tables import read_rows


def read_aliases(path: str | Path) -> dict[str, str]:
    """Read a table (CSV, TSV, XLSX, ...) with the columns `alias` and `concept`."""
    aliases: dict[str, str] = {}
    for row in read_rows(path):
        cells = {str(column).strip().lower(): str(value or "").strip() for column, value in row.items()}
        if not {"alias", "concept"} <= cells.keys():
            raise ReadError(str(path), "needs a header row with the columns alias and concept")
        alias, concept = cells["alias"], cells["concept"]
        if bool(alias) != bool(concept):
            raise ReadError(str(path), f"the row with {alias or concept!r} needs both an alias and a concept")
        if alias and aliases.setdefault(alias, concept) != concept:
            raise ReadError(str(path), f"{alias!r} is given two concepts, {aliases[alias]!r} and {concept!r}; keep one")
    if not aliases:
        raise ReadError(str(path), "holds no aliases; it needs the header alias,concept and then one alias a row")
    return aliases
