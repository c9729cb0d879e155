"""The formats, on small files of our own in each benchmark's layout, and downloading, from a server of our own."""

import hashlib
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import xlsxwriter

from causemine.datasets import benchmarks, download, fincausal, load_dataset
from causemine.errors import DataError


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for module in (benchmarks, fincausal):
        monkeypatch.setattr(module, "fetch", tmp_path.joinpath)
    return tmp_path


def test_altlex(folder):
    scored = "prevWords\taltlex\tcurrWords\tlabel\r\n\tAs\tit froze , we slid .\t2\r\n"
    twins = '1\t" Rain\tcaused\ta flood .\tRain\tmade\ta flood .\r\n'
    for name, text in {"altlex_train.tsv": twins, "altlex_dev.tsv": scored, "altlex_gold.tsv": scored}.items():
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            archive.writestr(name, text)
    dataset = load_dataset("altlex")
    assert [(row.text, row.text[slice(*row.marker)], row.label) for row in (*dataset.train, *dataset.test)] == [
        ('" Rain caused a flood .', "caused", True),
        ("Rain made a flood .", "made", True),
        ("As it froze , we slid .", "As", True),
    ]


def test_semeval(folder):
    for name in ("TRAIN_FILE.TXT", "TEST_FILE_FULL.TXT"):
        (folder / name).write_bytes(
            b'1\t"The <e1>fire</e1> made <e2>smoke</e2>."\r\nCause-Effect(e1,e2)\r\nComment:\r\n'
        )
    for name in ("subtask1_train.csv", "subtask1_test.csv"):
        (folder / name).write_text('sentenceID,gold_label,sentence\n1,0,"Well, it froze."\n')
    assert [(row.text, row.label) for row in load_dataset("semeval2010").test] == [("The fire made smoke.", True)]
    assert [(row.text, row.label) for row in load_dataset("semeval2020").test] == [("Well, it froze.", False)]


def test_causal_news(folder):
    tagged = "['<ARG1>They struck</ARG1> <SIG0>over</SIG0> <ARG0>pay</ARG0> .']"
    for name in ("train_subtask2_grouped.csv", "dev_subtask2_grouped.csv"):
        (folder / name).write_text(f"text,causal_text_w_pairs\nThey struck over pay .,{tagged}\nIt rained .,[]\n")
    causal, plain = load_dataset("causal-news").test
    [relation] = causal.relations
    spans = relation.causes[0], relation.cue, relation.effects[0]
    assert [causal.text[span.start : span.end] for span in spans] == ["pay", "over", "They struck"]
    assert (plain.label, plain.relations) == (False, ())


def test_fincausal_takes_its_test_labels_from_the_workbook(folder):
    text = "Sales fell 5% on frost and fog."
    for file in fincausal.TRAINING_FILES.values():
        (folder / file.format(1)).write_text('Index; Text; Gold\n0001.00001; "One; two."; 0\n')
        (folder / file.format(2)).write_text(f"Index; Text; Cause; Effect\n0001.00002; {text}; fog; Sales fell 5%\n")
    (folder / "task1_blind.csv").write_text(f"Index; Text\n0001.00001; Hello.\n0001.00002; {text}\n")
    (folder / "task2_blind.csv").write_text(f"Index; Text\n0002.00002.1; {text}\n0002.00002.2; {text}\n")
    rows = [["Index", "Text", "Gold", "Cause", "Effect"], ["0001.00001", "Hello.", "0"], ["0001.00002.1", text, 1]]
    rows += [[f"0002.00002.{pair}", text, 1, cause, "Sales fell 5%"] for pair, cause in ((1, "frost"), (2, "fog"))]
    with xlsxwriter.Workbook(folder / "fnp2020-annotation-details.xlsx") as workbook:
        sheet = workbook.add_worksheet("Data sets")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    dataset = load_dataset("fincausal")
    assert [(row.text, row.group) for row in dataset.train] == [
        ("One; two.", "trial 0001"),
        ("One; two.", "practice 0001"),
    ]
    assert [row.label for row in dataset.test] == [False, True]
    [example] = load_dataset("fincausal-spans").test
    assert [relation.causes[0].text for relation in example.relations] == ["frost", "fog"]


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """The served copy of the one pinned file."""
    served = tmp_path / "served/owner/repository/abc123/data/rows.csv"
    served.parent.mkdir(parents=True)
    served.write_bytes(b"published")
    digest = hashlib.sha256(b"published").hexdigest()
    sources = tmp_path / "sources.tsv"
    sources.write_text(f"repository\tcommit\tpath\tsha256\nowner/repository\tabc123\tdata/rows.csv\t{digest}\n")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(download, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(download, "SOURCES", sources)
        monkeypatch.setenv("CAUSEMINE_DATA", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served
        server.shutdown()


def test_a_file_is_downloaded_once_and_checked_every_time(upstream):
    path = download.fetch("rows.csv")
    upstream.unlink()
    assert download.fetch("rows.csv").read_bytes() == b"published"
    path.write_bytes(b"edited")
    with pytest.raises(DataError, match="hash differs"):
        download.fetch("rows.csv")


def test_a_failed_or_altered_download_leaves_nothing(upstream):
    upstream.write_bytes(b"altered")
    with pytest.raises(DataError, match="hash differs"):
        download.fetch("rows.csv")
    upstream.unlink()
    with pytest.raises(DataError, match=r"cannot download.*404"):
        download.fetch("rows.csv")
    assert not [path for path in download.data_folder().rglob("*") if path.is_file()]
