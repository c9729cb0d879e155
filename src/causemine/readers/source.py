"""One open input, as every format's reader receives it."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BufferedReader

from causemine.errors import ReadError

OnError = Callable[[ReadError], None] | None
OnNote = Callable[[str], None] | None


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    stream: BufferedReader
    text_column: str | None = None
    on_note: OnNote = None
    on_error: OnError = None

    def error(self, reason: str) -> ReadError:
        return ReadError(self.name, reason)

    def report(self, reason: str) -> None:
        """Name a part that could not be read. The reader goes on if the caller takes errors."""
        report(self.error(reason), self.on_error)

    def note(self, message: str) -> None:
        if self.on_note:
            self.on_note(f"{self.name}: {message}")


def report(error: ReadError, on_error: OnError) -> None:
    if on_error is None:
        raise error
    on_error(error)
