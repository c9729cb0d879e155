import csv
import gzip
import io
import json
import os
import subprocess
import sys
from dataclasses import replace

import networkx
import pytest

from causemine.cli.app import main
from causemine.errors import ReadError
from causemine.graph import CausalGraph
from causemine.readers.results import read_results
from causemine.writers import write


@pytest.fixture
def sentences(claim):
    return [
        claim("=1+1 {Costs rose} <due to> [higher wages]\x0b.", document="@a.pdf", page=3),
        claim("{Costs rose} <due to> [higher wages] and [tolls].", document="b.pdf"),
        claim("[Higher costs] <cut> {profit}\x1b]0;title\x07.", "inhibits"),
    ]


@pytest.fixture
def run(sentences, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    write(sentences, "results.jsonl")

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["causemine", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return (stopped.value.code, *capfd.readouterr())

    return command


def test_a_pipe_gets_one_edge_a_line(run):
    code, out, err = run("graph", "results.jsonl", "--causes-of", "cost")
    edges = [json.loads(line) for line in out.splitlines()]
    assert (code, [(edge["cause"], edge["documents"]) for edge in edges]) == (0, [("wages", 2), ("tolls", 1)])
    assert edges[0]["quotes"][0]["page"] == 3
    assert "4 concepts and 3 edges" in err


def test_chains_and_effects(run):
    chain = json.loads(run("graph", "results.jsonl", "--chain", "wages", "profit")[1])
    assert (chain["sign"], [edge["effect"] for edge in chain["edges"]]) == ("inhibits", ["costs", "profit"])
    assert json.loads(run("graph", "results.jsonl", "--effects-of", "tolls")[1])["effect"] == "costs"


def test_a_terminal_gets_text_that_cannot_steer_it(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    out = run("graph", "results.jsonl", "--chain", "wages", "profit")[1]
    assert "wages → costs → profit: inhibits" in out
    assert "\x1b]" not in out


def test_exports_hold_the_same_edges(run, tmp_path):
    for name in ("g.graphml", "g.json", "g.CSV"):
        assert run("graph", "results.jsonl", "-o", name)[0] == 0
    expected = {("wages", "costs", "promotes"), ("tolls", "costs", "promotes"), ("costs", "profit", "inhibits")}
    graph = networkx.read_graphml("g.graphml")
    assert set(graph.edges(data="sign")) == expected
    assert "(@a.pdf, page 3, asserted)" in graph["wages"]["costs"]["quotes"]
    with (tmp_path / "g.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for edges in (rows, json.loads((tmp_path / "g.json").read_text(encoding="utf-8"))["edges"]):
        assert sorted((edge["cause"], edge["effect"], edge["sign"]) for edge in edges) == sorted(expected)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("graph results.jsonl -o g.png", 2, "End it in .graphml"),
        ("graph results.jsonl --causes-of proffit", 1, "Try: profit"),
        ("graph results.jsonl --causes-of a --effects-of b", 2, "one question"),
        ("graph missing.jsonl -o g.json", 1, "missing.jsonl: no such file"),
        ("graph results.jsonl -o map.html", 2, "causemine report RESULTS -o map.html"),
        ("graph results.jsonl -o link.json", 2, "would be overwritten"),
        ("report results.jsonl -o page.pdf", 2, "in .html"),
    ],
)
def test_faults_are_explained_and_write_nothing(run, tmp_path, arguments, code, message):
    os.link("results.jsonl", "link.json")
    found, out, err = run(*arguments.split())
    assert (found, out) == (code, "")
    assert message in err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.json", "results.jsonl"]


def test_report_takes_aliases(run, tmp_path):
    (tmp_path / "aliases.csv").write_text("alias,concept\nwages,payroll\n")
    assert run("report", "results.jsonl", "-o", "r.html", "--aliases", "aliases.csv")[0] == 0
    assert '["payroll","wages"]' in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_results_read_back_from_a_file_or_a_folder_of_shards(sentences, tmp_path):
    write(sentences[:1], tmp_path / "0.jsonl.gz")
    write(sentences[1:], tmp_path / "1.jsonl.gz")
    write(sentences, tmp_path / "all.jsonl")
    assert list(read_results(tmp_path)) == list(read_results(tmp_path / "all.jsonl")) == sentences


@pytest.mark.parametrize("count", [0, 3])
def test_a_json_array_of_results(run, sentences, tmp_path, count):
    write(sentences[:count], "r.json")
    assert list(read_results("r.json")) == sentences[:count]
    assert run("report", "r.json", "-o", "r.html")[0] == 0
    (tmp_path / "r.json").write_text(json.dumps([sentence.to_dict() for sentence in sentences], indent=2))
    assert run("graph", "r.json")[:2] == run("graph", "results.jsonl")[:2]
    (tmp_path / "r.json").write_text((tmp_path / "r.json").read_text()[:-9])
    assert "not a whole array" in run("graph", "r.json")[2]


def test_results_from_a_pipe_or_as_powershell_saves_them(run, tmp_path, monkeypatch):
    expected, lines = run("graph", "results.jsonl"), (tmp_path / "results.jsonl").read_text(encoding="utf-8")
    (tmp_path / "wide.jsonl").write_text(lines, encoding="utf-16", newline="\r\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    assert run("graph", "-") == run("graph", "wide.jsonl") == expected


def test_a_sheet_is_no_result_file(run, sentences):
    write(sentences, "r.xlsx")
    code, _, err = run("graph", "r.xlsx")
    assert (code, "only from .jsonl and .json" in err) == (1, True)


def test_damaged_results_are_named(sentences, tmp_path):
    with pytest.raises(ReadError, match=r"no \*\.jsonl\.gz"):
        list(read_results(tmp_path))
    good = json.dumps(sentences[0].to_dict())
    for bad in ('{"text": "rain"}', "[1]", good[:-9], good.replace("asserted", "sure"), good.replace('"due to"', "7")):
        (tmp_path / "r.jsonl").write_text(f"{good}\n\n{bad}\n")
        with pytest.raises(ReadError, match="line 3 is not a result"):
            list(read_results(tmp_path / "r.jsonl"))
    (tmp_path / "r.jsonl.gz").write_bytes(gzip.compress(good.encode())[:-20])
    with pytest.raises(ReadError, match="cut off"):
        list(read_results(tmp_path / "r.jsonl.gz"))


def test_a_terminal_that_lacks_arrows_gets_escapes(run, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    monkeypatch.setattr(sys, "stdout", terminal)
    assert run("graph", "results.jsonl")[0] == 0
    assert rb"higher \u2192 higher" in terminal.buffer.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_closed_pipe_is_no_fault_but_a_full_disk_is(run):
    def graph_into(descriptor):
        line = [sys.executable, "-m", "causemine", "graph", "results.jsonl"]
        result = subprocess.run(line, stdout=descriptor, stderr=subprocess.PIPE, text=True)
        os.close(descriptor)
        return result.returncode, result.stderr

    reader, writer = os.pipe()
    os.close(reader)
    assert graph_into(writer) == (0, "")
    full = graph_into(os.open("/dev/full", os.O_WRONLY))
    assert full == (1, "causemine: cannot write to standard output: No space left on device\n")


@pytest.mark.parametrize("name", ["cut.jsonl", "cut.jsonl.gz"])
def test_results_that_are_cut_off_are_named_and_their_whole_records_used(run, sentences, tmp_path, name):
    write(sentences, name)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-20])
    code, out, err = run("graph", name)
    assert (code, f"{name}: the file is cut off" in err) == (1, True)
    assert json.loads(out.splitlines()[0])["documents"] == 2


@pytest.mark.parametrize("command", ["graph run -o out.json", "report run -o out.html"])
def test_an_unfinished_corpus_run_is_named(run, sentences, tmp_path, command):
    write(sentences, "run/000000-00000.jsonl.gz")
    (tmp_path / "run/run.json").write_text("{}")
    code, _, err = run(*command.split())
    assert (code, "not finished" in err, "3 edges" in err) == (1, True, True)
    with pytest.raises(ReadError, match="not finished"):
        next(read_results("run"))
    (tmp_path / "run/stats.json").write_text("{}")
    assert run(*command.split())[0] == 0
    assert run("graph", "run", "-o", "run/stats.json")[0] == 2


@pytest.mark.parametrize("count", [0, 3])
def test_graphml_reads_back_as_the_networkx_graph(sentences, tmp_path, count):
    graph = CausalGraph(sentences[:count], aliases={"tolls": 'R&D <"tolls"> d\'été'})
    graph.write(tmp_path / "g.graphml")
    read, made = networkx.read_graphml(tmp_path / "g.graphml"), graph.to_networkx()
    assert (read.is_directed(), len(read.edges)) == (True, count)
    assert (dict(read.nodes), dict(read.edges)) == (dict(made.nodes), dict(made.edges))


@pytest.mark.parametrize("name", ["graph.json", "graph.graphml", "graph.csv", "sheet.csv", "report.html"])
def test_output_for_a_run_on_sentence_grows_no_faster_than_it(claim, tmp_path, name):
    def written(count):
        relations, text = [], ""
        for number in range(count):
            clause = claim(
                f"and then {{plant{number} closed}} <because> [port{number} flooded] " + "in the spring " * 5
            )
            relations.append(clause.relations[0].shifted(len(text)))
            text += clause.text
        sentence = replace(clause, text=text, end=len(text), relations=tuple(relations))
        path = tmp_path / name
        CausalGraph([sentence]).write(path) if name.startswith("graph") else write([sentence], path)
        return text, path.read_text(encoding="utf-8")

    (_, small), (text, large) = written(100), written(400)
    assert len(large) < 4.5 * len(small)
    assert "port399 flooded" in large
    assert "…" in large
    assert (text.strip() in large) == (name == "sheet.csv")
