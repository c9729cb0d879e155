"""The web page and the HTTP API. Needs the `serve` extra."""

from causemine.service.app import create_app
from causemine.service.limits import Limits

__all__ = ["Limits", "create_app"]
