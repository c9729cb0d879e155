"""How much the service accepts. docs/service.md states these."""

from dataclasses import dataclass

MB = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    json_bytes: int = 8 * MB
    texts: int = 10_000  # in one JSON request
    upload_bytes: int = 100 * MB
    upload_files: int = 200
    upload_characters: int = 10_000_000  # once read, since a compressed file's size says little
    upload_documents: int = 100_000
    requests: int = 64  # being received, waiting or running; more are turned away
    running: int = 4  # more than one, so that a long job does not hold up every short one
    body_seconds: float = 60.0  # to send a request's body, so that a stalled client gives up its place
