"""What HTTP costs beside the library, and how the service bears 50 clients, on loopback. Linux only.

The library and the service take turns on the same sentences, so that a slow spell of the machine hits both.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path

import causemine
from causemine.text.sentences import split_sentences

CLIENTS = 50
EXAMPLE = Path(__file__).parents[1] / "examples" / "annual-report.txt"


def post(connection: HTTPConnection, texts: list[str]) -> tuple[int, dict]:
    connection.request("POST", "/extract", json.dumps({"texts": texts}).encode(), {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, json.loads(response.read())


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def compare_batches(miner: causemine.Miner, port: int, texts: list[str]) -> None:
    def library() -> list[causemine.Sentence]:
        return list(miner.extract_many(texts))

    def service() -> list[list[dict]]:
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            return post(connection, texts)[1]["results"]

    if [found for result in service() for found in result] != [sentence.to_dict() for sentence in library()]:
        sys.exit("the service's results differ from the library's")
    direct, served = map(statistics.median, zip(*[(seconds(library), seconds(service)) for _ in range(5)], strict=True))
    print(
        f"batch of {len(texts):,}, same results, median of 5: library {len(texts) / direct:.0f} sentences/s, "
        f"HTTP {len(texts) / served:.0f} ({direct / served:.0%})"
    )


def processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def compare_single(miner: causemine.Miner, port: int, pid: int, texts: list[str]) -> None:
    before = processor_seconds(pid)
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        times = [(seconds(partial(miner.extract, text)), seconds(partial(post, connection, [text]))) for text in texts]
    direct, served = (1000 * statistics.median(column) for column in zip(*times, strict=True))
    added = 1000 * statistics.median(served - direct for direct, served in times)
    print(f"one sentence, median of {len(texts)}: library {direct:.1f} ms, HTTP {served:.1f} ms, added {added:.1f} ms")
    print(f"  the server's CPU time: {1000 * (processor_seconds(pid) - before) / len(texts):.1f} ms a request")


def crowd(port: int, pid: int, texts: list[str]) -> None:
    def client(_: int) -> list[int]:
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            return [post(connection, [text])[0] for text in texts]

    statuses: Counter[int] = Counter()
    memory = []
    began = time.perf_counter()
    for _ in range(5):
        with ThreadPoolExecutor(CLIENTS) as pool:
            statuses.update(status for answers in pool.map(client, range(CLIENTS)) for status in answers)
        memory.append(int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) // 1024)
    print(
        f"{CLIENTS} clients: {statuses.total() / (time.perf_counter() - began):.0f} requests/s, "
        f"statuses {dict(statuses)}, server's MB after each fifth {memory}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=[EXAMPLE], help="files whose sentences are sent")
    parser.add_argument("--batch", type=int, default=600, metavar="SENTENCES")
    arguments = parser.parse_args()
    texts = [document.text for document in causemine.read(*arguments.inputs)]
    sentences = [text[start:end] for text in texts for start, end in split_sentences(text)]
    miner = causemine.load()
    command = [sys.executable, "-m", "causemine", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.findall(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[0])
            compare_batches(miner, port, list(islice(cycle(sentences), arguments.batch)))
            compare_single(miner, port, server.pid, list(islice(cycle(sentences), 200)))
            crowd(port, server.pid, list(islice(cycle(sentences), 8)))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
