"""The web page and the HTTP API. Needs the `serve` extra."""

from causemine.errors import needs_extra
from causemine.service.limits import Limits

with needs_extra("serve"):
    from causemine.service.app import create_app

__all__ = ["Limits", "create_app"]
