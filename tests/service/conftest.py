import socket
import threading
from contextlib import ExitStack

import httpx
import pytest

from causemine.service import Limits, create_app
from causemine.service.server import Server


@pytest.fixture
def serve(miner):
    """Start a real server on loopback with these limits, and return a client for it."""
    with ExitStack() as stack:

        def start(**limits):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            server = Server(create_app(miner, limits=Limits(**limits)))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            return stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=60))

        yield start
