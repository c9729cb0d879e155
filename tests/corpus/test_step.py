import gzip
import json

from datatrove.data import Document
from datatrove.executor.local import LocalPipelineExecutor
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter

import causemine
from causemine.corpus.step import CauseMiner


def test_step_between_datatroves_own_reader_and_writer(tmp_path, write_rows):
    (tmp_path / "in").mkdir()
    write_rows(tmp_path / "in/a.jsonl", 3)
    pipeline = [JsonlReader(str(tmp_path / "in")), CauseMiner(), JsonlWriter(str(tmp_path / "out"))]
    stats = LocalPipelineExecutor(pipeline, logging_dir=str(tmp_path / "logs")).run()
    rows = [json.loads(line) for line in gzip.decompress((tmp_path / "out/00000.jsonl.gz").read_bytes()).splitlines()]
    assert [row["id"] for row in rows] == ["000", "002"]
    for row in rows:
        expected = [sentence.to_dict()["relations"] for sentence in causemine.extract(row["text"])]
        assert [record["relations"] for record in row["metadata"]["causemine"]] == expected
    assert [stats.stats[1][name].total for name in ("total", "dropped", "sentences", "findings")] == [3, 1, 4, 2]


def test_keep_empty_passes_every_document_even_equal_ones():
    documents = [Document(text, "same id") for text in ("", "", "Smoking causes cancer.", "Smoking causes cancer.")]
    passed = list(CauseMiner(detect=True, keep_empty=True)(iter(documents)))
    assert [len(document.metadata["causemine"]) for document in passed] == [0, 0, 1, 1]
    assert "relations" not in passed[2].metadata["causemine"][0]
