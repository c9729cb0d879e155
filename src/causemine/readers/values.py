"""Cells and JSON values in the form that every writer accepts."""

import math
from collections.abc import Mapping
from datetime import date, time
from typing import Any

from causemine.readers import limits


def plain(value: Any, depth: int = 0) -> Any:
    """Return the value as JSON can hold it. What JSON would round (decimals, huge integers) becomes text."""
    if depth > limits.VALUE_DEPTH:
        raise ValueError(f"values are nested more than {limits.VALUE_DEPTH} deep")
    if isinstance(value, str):
        return value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if value is None or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {plain(str(key)): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value.isoformat() if isinstance(value, date | time) else str(value)


def text_in(value: Any) -> str:
    """A cell as text to mine. Each string in a list or an object is a paragraph."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return "\n\n".join(text_in(item) for item in items if isinstance(item, str | dict | list))
    return "" if value is None else str(value)
