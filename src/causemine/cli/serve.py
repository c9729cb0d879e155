from typing import Annotated

from typer import Option

from causemine.cli import options
from causemine.cli.messages import say
from causemine.errors import CausemineError, needs_extra


def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Any but a loopback address lets other machines in.")
    ] = "127.0.0.1",
    model: options.ModelName = "default",
    threshold: options.Threshold = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Serve a web page and an HTTP API."""
    import socket
    from ipaddress import ip_address

    from causemine.miner import load

    with needs_extra("serve"):
        import python_multipart  # noqa: F401  # FastAPI would only miss it later, and say so less clearly

        from causemine.service import create_app
        from causemine.service.guard import LOOPBACK_NAMES
        from causemine.service.server import Server

    miner = load(model, threshold=threshold, threads=threads, device=device)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise CausemineError(f"cannot listen on {host} port {port}: {error.strerror}. Try another --port") from error
    with listener:
        # Accepted sockets inherit this. Without it, a response's body waits 40 ms behind its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = listener.getsockname()[:2]
        name = f"[{address}]" if ":" in address else address
        hosts = LOOPBACK_NAMES | {name, host.lower()} if ip_address(address).is_loopback else None
        if hosts is None:
            say("Anyone who can reach this address can use the service: it asks for no password.")
        server = Server(create_app(miner, hosts=hosts))
        say(f"Serving on http://{name}:{port} (Ctrl-C stops it)")
        server.run([listener])
