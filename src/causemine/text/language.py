"""Whether a text is worth scoring."""


def skip_reason(text: str) -> str | None:
    """Return why the text cannot be scored, or None if it can."""
    return None if text.strip() else "empty"
