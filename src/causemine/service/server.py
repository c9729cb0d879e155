"""uvicorn, with a Ctrl-C that does not wait."""

import signal
import socket
from types import FrameType

import uvicorn
from fastapi import FastAPI


class Server(uvicorn.Server):
    """SIGTERM lets running requests finish. Ctrl-C hangs up on them, which ends their work.

    uvicorn's own would wait in silence, perhaps for minutes, and print a traceback on a second Ctrl-C.
    """

    def __init__(self, app: FastAPI) -> None:
        super().__init__(uvicorn.Config(app, log_level="warning", ws="none", server_header=False))
        self.interrupted = False

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.interrupted |= sig == signal.SIGINT
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self.interrupted:
            for connection in list(self.server_state.connections):
                connection.transport.abort()
        await super().shutdown(sockets)
