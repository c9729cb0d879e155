import gzip
import json
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from causemine.service.schemas import Results, Sentence

CAUSAL = "Sales fell because the port closed."
TEXTS = [
    f"It was Monday. {CAUSAL}",
    "",
    "Der Umsatz ist gesunken, weil der Hafen wegen des Sturms geschlossen wurde und die Ware nicht ankam.",
    "😀 Smoking causes cancer.",
]


def as_dicts(sentences):
    return [sentence.to_dict() for sentence in sentences]


def begin_request(client, length):
    """Send a request's headers and none of its body."""
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=30)
    headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {length}"
    connection.sendall(f"POST /extract HTTP/1.1\r\n{headers}\r\n\r\n".encode())
    return connection


def wait_for_status(client, status):
    deadline = time.monotonic() + 20
    while (response := client.post("/extract", json={"texts": []})).status_code != status:
        assert time.monotonic() < deadline
    return response


def test_http_gives_the_librarys_results(serve, miner):
    client = serve()
    for path, options, expected in [
        ("/extract", {}, miner.extract_many(TEXTS)),
        ("/extract", {"keep_all": True, "split": False}, miner.extract_many(TEXTS, keep_all=True, split=False)),
        ("/detect", {}, miner.detect_many(TEXTS)),
        (
            "/detect",
            {"task": "counterfactual", "keep_all": True},
            miner.detect_many(TEXTS, task="counterfactual", keep_all=True),
        ),
    ]:
        answer = client.post(path, json={"texts": TEXTS, **options}).json()
        assert len(answer["results"]) == len(TEXTS)
        Results.model_validate(answer)
        assert answer["results"][0][0].keys() <= Sentence.model_fields.keys()
        assert [sentence for result in answer["results"] for sentence in result] == as_dicts(expected)
        assert answer["skipped"] == [{"index": 1, "reason": "empty"}, {"index": 2, "reason": "not English"}]


def test_fifty_clients_each_get_their_own_answer(serve):
    client = serve()
    texts = [f"Sales fell by {number}% because the port closed." for number in range(50)]
    with ThreadPoolExecutor(50) as pool:
        answers = pool.map(lambda text: client.post("/extract", json={"texts": [text]}).json(), texts)
    assert [answer["results"][0][0]["text"] for answer in answers] == texts


def test_health_description_and_no_pages_that_load_from_elsewhere(serve):
    client = serve()
    assert client.get("/health").json()["status"] == "ok"
    assert set(client.get("/openapi.json").json()["paths"]) == {"/health", "/extract", "/detect", "/report"}
    assert client.get("/").headers["content-security-policy"] == "frame-ancestors 'none'"
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


def test_bad_requests_get_a_short_reason(serve):
    client = serve()
    for body, status, reason in [
        (b'{"text": "rain"}', 422, "texts"),
        (b'{"texts": "rain"}', 422, "valid list"),
        (b'{"texts": [NaN]}', 422, "texts.0"),
        (b'{"texts": [], "task": "sentiment"}', 422, "has no task"),
        (b'{"texts": [], "\\ud800": 1}', 422, "body"),
        (b'{"texts": [', 422, "JSON"),
        (b"[" * 100_000, 400, "parsing"),
    ]:
        response = client.post("/detect", content=body, headers={"content-type": "application/json"})
        assert response.status_code == status
        assert reason in response.json()["detail"]
        assert len(response.content) < 300


def test_half_an_emoji_does_not_fail_the_request(serve):
    body = b'{"texts": ["Sales fell \\ud83d because the port closed."]}'
    response = serve().post("/extract", content=body, headers={"content-type": "application/json"})
    assert response.json()["results"][0][0]["text"].endswith("port closed.")


def test_only_its_own_page_and_names_are_served(serve):
    client = serve()
    port = client.base_url.port
    for headers, status in [
        ({"origin": f"http://127.0.0.1:{port}"}, 200),
        ({"host": f"localhost:{port}", "origin": f"http://localhost:{port}"}, 200),
        ({"host": f"[::1]:{port}"}, 200),
        ({"host": f"other.example:{port}", "origin": f"http://other.example:{port}"}, 403),
        ({"host": "localhost.other.example"}, 403),
        ({"origin": "https://other.example"}, 403),
        ({"origin": f"http://127.0.0.1:{port + 1}"}, 403),
        ({"origin": "null"}, 403),
    ]:
        assert client.post("/extract", json={"texts": []}, headers=headers).status_code == status, headers


def test_too_much_is_refused(serve):
    client = serve(json_bytes=1000, texts=2, upload_characters=5000, upload_files=1)
    with begin_request(client, 10**9) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    chunks = iter([b" " * 600] * 2)
    assert client.post("/extract", content=chunks, headers={"content-type": "application/json"}).status_code == 413
    assert client.post("/extract", json={"texts": ["a", "b", "c"]}).status_code == 413
    packed = gzip.compress(f"{CAUSAL} ".encode() * 1000)
    assert client.post("/report", files={"files": ("long.txt.gz", packed)}).status_code == 413
    assert client.post("/report", files=[("files", ("a.txt", CAUSAL))] * 2).status_code == 413
    assert client.post("/extract", json={"texts": [CAUSAL]}).status_code == 200


def test_load_beyond_the_queue_is_shed_until_a_client_leaves(serve):
    client = serve(requests=2)
    with begin_request(client, 10), begin_request(client, 10):
        assert wait_for_status(client, 503).headers["retry-after"] == "1"
        assert client.get("/health").status_code == 200
    wait_for_status(client, 200)


def test_work_stops_when_its_client_leaves(serve, miner, monkeypatch):
    seen, read = [], miner.model.read
    monkeypatch.setattr(miner.model, "read", lambda texts, threshold: seen.extend(texts) or read(texts, threshold))
    client = serve(running=1)
    body = json.dumps({"texts": [CAUSAL] * 10_000}).encode()
    with begin_request(client, len(body)) as connection:
        connection.sendall(body)
        while not seen:
            time.sleep(0.01)
    assert client.post("/extract", json={"texts": [CAUSAL]}).json()["results"][0]
    assert len(seen) < 10_000


def test_work_may_take_longer_than_sending_the_body_may(serve):
    answer = serve(body_seconds=0.2).post("/extract", json={"texts": [CAUSAL] * 500}).json()
    assert len(answer["results"]) == 500


def test_a_stalled_client_loses_its_place(serve):
    with begin_request(serve(body_seconds=0.2), 10) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 408")


@pytest.mark.parametrize("as_name", [True, False])
def test_a_path_from_a_client_is_neither_read_nor_written(serve, tmp_path, as_name):
    private = tmp_path / "private.txt"
    private.write_text("Profit fell because the vault flooded.")
    request = {"files": {"files": (str(private), CAUSAL)}} if as_name else {"data": {"text": f"{CAUSAL}\n\n{private}"}}
    answer = serve().post("/report", **request).text
    assert "port closed" in answer
    assert "vault" not in answer
    assert "vault" in private.read_text()


def test_a_bad_file_is_named_and_the_rest_are_done(serve):
    table = f"id;note\n1;{CAUSAL}\n2;{TEXTS[2]}\n"
    files = [("a.txt", CAUSAL), ("broken.pdf", "%PDF-1.4 oops"), ("a.txt", CAUSAL), ("notes.csv", table)]
    answer = serve().post("/report", files=[("files", file) for file in files]).json()
    assert answer["content"]["sources"] == ["a.txt", "(2) a.txt", "notes.csv"]
    assert answer["problems"][0].startswith("broken.pdf: ")
    assert answer["problems"][1:] == ["1 skipped (not English)"]


def test_unreadable_input_is_never_reported_as_no_findings(serve):
    answer = serve().post("/report", data={"text": TEXTS[2]}).json()
    assert (answer["content"], answer["problems"]) == (None, ["1 skipped (not English)"])


def test_ctrl_c_does_not_wait_for_a_long_request():
    def hear_ctrl_c():  # a shell's background job ignores it
        signal.signal(signal.SIGINT, signal.default_int_handler)

    line = [sys.executable, "-m", "causemine", "serve", "--port", "0", "--threads", "1"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c) as server:
        url = re.search(r"http://\S+", server.stderr.readline())[0]
        body = json.dumps({"texts": [CAUSAL] * 10_000}).encode()
        with httpx.Client(base_url=url, trust_env=False) as client, begin_request(client, len(body)) as connection:
            connection.sendall(body)
            client.post("/extract", json={"texts": [CAUSAL]})
            server.send_signal(signal.SIGINT)
            with suppress(ConnectionResetError):
                assert connection.recv(100) == b""
        assert (server.stderr.read(), server.wait()) == ("", 130)
