"""One job through one interface, in a process of its own: its time, its peak memory and how much it found."""

import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import orjson

import causemine
from benchmarks.paths.programs import Program, Work

COMMAND = [sys.executable, "-m", "causemine"]
_REQUEST_CHARACTERS = 2_000_000  # well within the service's limit, even as UTF-8
_REPEATS, _ENOUGH_SECONDS = 5, 0.6
# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
_LAUNCHER = (
    "import resource, subprocess, sys, time; began = time.perf_counter();"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    records: int | None = None  # where the output can be counted


Way = Callable[[Path], Cost]


def quickest(measure: Callable[[], Cost]) -> Cost:
    """A short job is repeated, because one run of it is mostly noise."""
    costs = [measure()]
    while len(costs) < _REPEATS and sum(cost.seconds for cost in costs) < _ENOUGH_SECONDS:
        costs.append(measure())
    return min(costs)


def run_command(*arguments: str | Path) -> Cost:
    """Start-up is included. The memory is that of the command's largest process."""
    launched = subprocess.run([sys.executable, "-S", "-c", _LAUNCHER, *COMMAND, *arguments], capture_output=True)
    if launched.returncode:
        sys.exit(f"causemine {' '.join(map(str, arguments))} failed:\n{launched.stderr.decode(errors='replace')}")
    return Cost(*map(float, launched.stdout.split()))


def command(line: str, output: str = "out.jsonl") -> Way:
    def measure(source: Path) -> Cost:
        with TemporaryDirectory() as folder:
            cost = run_command(*line.split(), source, "-o", Path(folder, output))
            return cost._replace(records=_records_in(Path(folder, output)))

    return lambda source: quickest(lambda: measure(source))


def corpus(options: str = "") -> Way:
    return command(f"corpus {options}", "shards")


def library(program: Program, output: str = "out.jsonl", *, warm_up: Path | None = None) -> Way:
    """A first run on `warm_up` takes imports and the loading of the model out of the time."""

    def measure(source: Path) -> Cost:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool, TemporaryDirectory() as folder:
            cost = pool.submit(_run_program, program, source, Path(folder, output), warm_up).result()
            return cost._replace(records=_records_in(Path(folder, output)))

    return measure


def _run_program(program: Program, source: Path, output: Path, warm_up: Path | None) -> Cost:
    if warm_up:
        program(warm_up, output)()
    work = program(source, output)
    return quickest(lambda: _timed(work, time.process_time, "self"))


def _timed(work: Work, cpu_clock: Callable[[], float], process: int | str) -> Cost:
    began, cpu_began = time.perf_counter(), cpu_clock()
    records = work()
    seconds, cpu_seconds = time.perf_counter() - began, cpu_clock() - cpu_began
    return Cost(seconds, cpu_seconds, megabytes(process, "VmHWM"), records if isinstance(records, int) else None)


def megabytes(process: int | str, field: str) -> float:
    return int(Path(f"/proc/{process}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024


def _records_in(output: Path) -> int | None:
    if output.exists() and (output.name == "shards" or output.name.endswith((".jsonl", ".jsonl.gz"))):
        return sum(1 for _ in causemine.read_results(output))
    return output.read_bytes().count(b"\n") - 1 if output.suffix in (".csv", ".tsv") else None


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    def connect(self) -> closing[HTTPConnection]:
        return closing(HTTPConnection("127.0.0.1", self.port))

    def cpu_seconds(self) -> float:
        """Its own and its client's. The clock's number is what clock_getcpuclockid gives, which Python lacks."""
        return time.clock_gettime(~self.pid << 3 | 2) + time.process_time()


@contextmanager
def serving(model: str = "default") -> Iterator[Server]:
    with subprocess.Popen([*COMMAND, "serve", "--port", "0", "--model", model], stderr=subprocess.PIPE) as process:
        try:
            address = re.search(rb"127\.0\.0\.1:(\d+)", greeting := process.stderr.readline())
            if not address:
                sys.exit(f"causemine serve failed: {greeting.decode(errors='replace')}")
            yield Server(int(address[1]), process.pid)
        finally:
            process.terminate()


def post(connection: HTTPConnection, route: str, body: bytes, kind: str = "application/json") -> dict[str, Any]:
    connection.request("POST", route, body, {"Content-Type": kind})
    response = connection.getresponse()
    answer = orjson.loads(response.read())
    if response.status != 200:
        raise ConnectionError(f"{route} answered {response.status}: {answer}")
    return answer


def http(route: str, model: str = "default", *, warm_up: Path) -> Way:
    """The client's time counts too: reading the input, and parsing the answers."""

    def send(connection: HTTPConnection, source: Path) -> int | None:
        if route == "/report":
            return _upload(connection, source)
        answers = (post(connection, route, orjson.dumps({"texts": texts})) for texts in _requests(source))
        return sum(len(found) for answer in answers for found in answer["results"])

    def measure(source: Path) -> Cost:
        with serving(model) as server, server.connect() as connection:
            send(connection, warm_up)
            return quickest(lambda: _timed(lambda: send(connection, source), server.cpu_seconds, server.pid))

    return measure


def _requests(source: Path) -> Iterator[list[str]]:
    """All the texts in one request, or one text that is too long for that, cut between its paragraphs."""
    texts = [document.text for document in causemine.read(source)]
    if len(texts) > 1:
        yield from (texts[start : start + 10_000] for start in range(0, len(texts), 10_000))
        return
    [text], start = texts, 0
    while (end := text.find("\n\n", start + _REQUEST_CHARACTERS)) > 0:
        yield [text[start:end]]
        start = end
    yield [text[start:]]


def _upload(connection: HTTPConnection, source: Path) -> None:
    boundary = "-" * 20 + "causemine"
    head = f'--{boundary}\r\nContent-Disposition: form-data; name="files"; filename="input{source.suffix}"\r\n\r\n'
    body = head.encode() + source.read_bytes() + f"\r\n--{boundary}--\r\n".encode()
    answer = post(connection, "/report", body, f"multipart/form-data; boundary={boundary}")
    if not answer["page"]:
        raise ConnectionError(f"/report made no page: {answer['problems']}")
