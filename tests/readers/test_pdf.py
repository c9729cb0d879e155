from concurrent.futures import ThreadPoolExecutor

import pytest

from causemine.readers import read_file

LEFT = [
    "The harvest failed last year because the",
    "rain came too late for the wheat and the",
    "barley in the north of the country, so",
]
RIGHT = [
    "bread prices rose in all of the towns by",
    "the coast. Imports from the south then",
    "brought the prices down again in May.",
]


def column(lines, x=72, top=700):
    return [(x, top - 12 * row, line) for row, line in enumerate(lines)]


@pytest.mark.parametrize("order", ["columns", "right first", "side by side"])
def test_two_columns_are_read_in_order(load, make, order):
    left, right = column(LEFT), column(RIGHT, x=320)
    page = {
        "columns": left + right,
        "right first": right + left,
        "side by side": [line for pair in zip(left, right, strict=True) for line in pair],
    }[order]
    assert load("a.pdf", make.pdf([page])).texts == [" ".join(LEFT + RIGHT)]


def test_a_sentence_crosses_pages_past_the_running_header(load, make):
    bodies = [[(72, 720, "Farm Output", "bold"), *column(LEFT)], column(RIGHT), column(["Frost caused no harm."])]
    pages = [[(72, 760, "Acme annual report"), *body, (300, 30, str(number))] for number, body in enumerate(bodies, 1)]
    placed = load("a.pdf", make.pdf(pages)).placed
    assert " ".join(text for text, _, _ in placed) == " ".join([*LEFT, *RIGHT, "Frost caused no harm."])
    assert [place[1:] for place in placed] == [(1, "Farm Output"), (2, "Farm Output"), (3, "Farm Output")]


def test_a_sentence_on_every_page_is_no_header(load, make):
    lines = [f"Sales fell {number}% because the port closed." for number in range(4)]
    assert load("a.pdf", make.pdf([column([line, "Costs rose."], top=750) for line in lines])).sentences[::2] == lines


def test_hyphenation(load, make):
    lines = [
        "The loss was caused by an unex-",
        "pected rise in the cost of long-",
        "term debt and of the three-",
        "and six-month bills.",
    ]
    assert load("a.pdf", make.pdf([column(lines)])).texts == [
        "The loss was caused by an unexpected rise in the cost of long-term debt and of the three- and six-month bills."
    ]


def test_tables_go_and_lists_stay(load, make):
    row = [(72, 740, "Effect of exchange rates"), (400, 740, "1,204"), (480, 740, "1,110")]
    lines = column(["Margins fell due to the following:", "• higher wages", "• port delays"])
    assert load("a.pdf", make.pdf([row + lines])).texts == [
        "Margins fell due to the following:\n• higher wages\n• port delays"
    ]


def test_a_scan_is_named(load, make):
    assert "no text layer, needs OCR" in load("a.pdf", make.pdf(["scan"])).errors
    result = load("a.pdf", make.pdf([column(["Frost caused harm."]), "scan", "scan", []]))
    assert result.texts == ["Frost caused harm."]
    assert result.errors.startswith("pages 2-3: no text layer")


def test_a_password_is_named(load, make):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]/Root".encode()
    assert "password" in load("a.pdf", make.typeset(["Frost caused harm."]).replace(b"/Root", lock)).errors


def test_threads(make, tmp_path):
    text = " ".join(LEFT + RIGHT)
    (tmp_path / "a.pdf").write_bytes(make.typeset([text] * 40))
    with ThreadPoolExecutor(4) as pool:
        results = set(pool.map(lambda _: next(read_file(tmp_path / "a.pdf")).text, range(12)))
    assert [result.split() for result in results] == [text.split() * 40]


def test_a_name_that_starts_with_a_tilde(make, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~draft.pdf").write_bytes(make.pdf([column(LEFT)]))
    assert "The harvest failed" in next(read_file("~draft.pdf")).text


def test_a_file_whose_pages_are_all_damaged_is_not_called_a_scan(make, tmp_path):
    (tmp_path / "a.pdf").write_bytes(make.pdf([column(LEFT)]).replace(b"Kids[6 0 R]", b"Kids[9 0 R]"))
    errors = []
    assert not list(read_file(tmp_path / "a.pdf", on_error=errors.append))
    assert "damaged" in str(*errors)
