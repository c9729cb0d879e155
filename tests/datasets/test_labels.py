import csv
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causemine.datasets import Dataset, Example, load_dataset, read_labels, split_off
from causemine.errors import DataError
from causemine.records import Relation, Sentence, Span
from causemine.writers import write

SHEET = ["sentence", "cause", "cue", "effect", "status", "sign"]


@pytest.fixture
def table(tmp_path):
    def save(*rows):
        path = tmp_path / "labels.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return path

    return save


def span(text, words, start=0):
    start = text.index(words, start)
    return Span(start, start + len(words), words)


@pytest.mark.parametrize(("yes", "no"), [("Yes", "NO"), ("TRUE", "false"), (1, 0), ("causal", "Non causal")])
def test_labels_mean_the_same_in_any_spelling_and_order(table, yes, no):
    rows = [["Rain caused a flood.", yes], ["The door is red.", no]]
    for ordered in (rows, rows[::-1]):
        examples = read_labels(table([" Text", "LABEL"], *ordered))
        assert {(row.text, row.label) for row in examples} == {(rows[0][0], True), (rows[1][0], False)}


def test_an_unknown_label_is_named_with_its_row(table):
    with pytest.raises(DataError, match="row 2: unknown label 'maybe'"):
        read_labels(table(["text", "label"], ["It rained.", "no"], ["It froze.", "maybe"]))


def test_other_columns_can_be_named(table):
    path = table(["body", "verdict"], ["Rain caused a flood.", "yes"], ["It froze.", "no"])
    with pytest.raises(DataError, match=r"body, verdict.*--text-column"):
        read_labels(path)
    assert [row.label for row in read_labels(path, text_column="Body", label_column="verdict")] == [True, False]


def test_rows_that_are_left_out_are_counted(table):
    notes = []
    path = table(["text", "label"], ["It rained.", "no"], ["It froze.", ""], ["", "yes"])
    assert len(read_labels(path, on_note=notes.append)) == 1
    assert [note.split(": ")[1] for note in notes] == ["left out 1 rows with no text", "left out 1 rows with no label"]


def test_json_lines_with_offsets(tmp_path):
    relation = {"cue": [5, 11], "causes": [[0, 4]], "effects": [[12, 19]], "status": "hedged", "sign": "promotes"}
    row = {"text": "Rain caused a flood.", "causal": 1, "relations": [relation]}
    path = tmp_path / "labels.jsonl"
    path.write_text(json.dumps(row))
    [found] = read_labels(path)[0].relations
    assert (found.cue.text, found.causes[0].text, found.effects[0].text) == ("caused", "Rain", "a flood")
    assert found.status == "hedged"
    path.write_text(json.dumps(row | {"text": "Rain."}))
    with pytest.raises(DataError, match=r"row 1.*not inside the text"):
        read_labels(path)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".parquet"])
def test_what_extract_writes_comes_back_as_labels(tmp_path, suffix):
    first, second = "Sales fell due to frost and floods.", "This forced job cuts."
    causes = (span(first, "frost"), span(first, "floods"))
    listed = Relation(span(first, "due to"), causes, (span(first, "Sales fell"),))
    pointed = Relation(span(second, "forced"), (span(second, "This"),), (span(second, "job cuts"),), "hedged")
    moved = pointed.shifted(len(first) + 1)
    linked = replace(moved, causes=(replace(listed.effects[0], via=moved.causes[0]),))
    sentences = [
        Sentence("a", "a", None, None, start, start + len(text), text, 0.5, bool(relations), False, relations)
        for start, text, relations in [(0, first, (listed,)), (36, second, (linked,)), (58, "=A1 is a cell.", ())]
    ]
    write(sentences, tmp_path / f"out{suffix}")
    assert [(row.text, row.label, row.relations) for row in read_labels(tmp_path / f"out{suffix}")] == [
        (first, True, (listed,)),
        (second, True, (pointed,)),
        ("=A1 is a cell.", False, ()),
    ]


def test_repeated_words_are_found_beside_their_partners(table):
    text = "Costs rose due to fuel, and sales fell due to fog."
    [example] = read_labels(table(SHEET, [text.replace(" and", "\n and"), "Fog", "due to", "sales  fell", "", ""]))
    assert example.relations == (Relation(span(text, "due to", 20), (span(text, "fog"),), (span(text, "sales fell"),)),)


def test_a_side_in_another_sentence_is_empty_and_noted(table):
    notes = []
    row = ["As a result, we cut jobs.", "Sales fell", "As a result", "we cut jobs", "denied", "promotes"]
    [example] = read_labels(table(SHEET, row), on_note=notes.append)
    assert (example.label, example.relations[0].causes) == (False, ())
    assert "row 1" in notes[0]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["Rain", "led to", "a flood", "", ""], "the cue 'led to' is not in the sentence"),
        (["Snow", "", "a drift", "", ""], "neither the cause nor the effect"),
        (["Rain", "caused", "a flood", "sure", ""], "unknown status 'sure'"),
    ],
)
def test_a_sheets_mistakes_are_named(table, cells, message):
    with pytest.raises(DataError, match=message):
        read_labels(table(SHEET, ["Rain caused a flood.", *cells]))


def test_a_label_column_that_contradicts_the_spans_needs_a_choice(table):
    path = table(["text", "label", "cause", "effect"], ["Rain caused a flood.", "yes", "", ""])
    with pytest.raises(DataError, match="--label-column label"):
        read_labels(path)
    assert read_labels(path, label_column="label")[0].label


def test_a_file_is_split_by_seed_with_both_classes_in_each_part(table):
    path = table(["text", "label"], *([f"Text {number}.", number < 20] for number in range(100)))
    dataset = load_dataset(path)
    parts = dataset.train, dataset.dev, dataset.test
    assert [(len(part), sum(row.label for row in part)) for part in parts] == [(70, 14), (15, 3), (15, 3)]
    assert dataset == load_dataset(path) != load_dataset(path, seed=1)
    assert len(load_dataset(path, split=False).test) == 100


@given(st.lists(st.builds(Example, st.text("aA b", max_size=3), st.booleans())), st.integers(0, 9))
def test_a_split_loses_nothing_and_shares_no_text(examples, seed):
    rest, taken = split_off(examples, 0.3, seed)
    assert len(rest) + len(taken) == len(examples)
    assert not {row.text.lower() for row in rest} & {row.text.lower() for row in taken}


@pytest.mark.parametrize(
    ("yes", "no", "message"), [(5, 5, "too few rows to train"), (0, 50, "only one class"), (3, 50, "3 yes and 50 no")]
)
def test_data_that_cannot_be_learned_from_is_refused(yes, no, message):
    examples = [Example(f"Text {number}.", number < yes) for number in range(yes + no)]
    with pytest.raises(DataError, match=message):
        Dataset("labels", "causal", examples[::2], examples[1::2], []).check_trainable()


def test_an_unknown_name_lists_the_benchmarks():
    with pytest.raises(DataError, match="altlex-bootstrapped"):
        load_dataset("altlexx")
