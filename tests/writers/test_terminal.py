import io
import subprocess
import sys
from dataclasses import replace

from rich.console import Console

from causemine.records import Span
from causemine.writers.terminal import printable, show


def shown(results, **options):
    console = Console(file=io.StringIO(), **{"width": 100, "color_system": None, **options})
    show(results, console)
    return console.file.getvalue()


def test_every_role_is_named_without_colour(result):
    assert shown([result()]).splitlines() == [
        "q3.pdf, page 4, Costs",
        "Costs rose due to wages and fuel, partly offset by lower rent.",
        "  cause   wages",
        "  cause   fuel",
        "  cue     due to [asserted, promotes, 0.98]",
        "  effect  Costs rose",
        "  cause   lower rent",
        "  cue     offset by [hedged, inhibits, 0.90]",
        "  effect  Costs rose",
        "",
    ]


def test_causes_and_effects_are_coloured_in_the_sentence(result):
    line = shown([result()], color_system="standard", force_terminal=True, no_color=False).splitlines()[1]
    assert "\x1b[35mCosts rose\x1b[0m" in line
    assert "\x1b[36mwages\x1b[0m" in line


def test_place_is_given_only_when_it_changes(result):
    output = shown([result(), result(), result(page=5)])
    assert (output.count("page 4"), output.count("page 5")) == (1, 1)


def test_referent_is_shown_with_its_pointer_and_wraps_under_its_label(result):
    referent = Span(0, 45, "Demand for every kind of product fell sharply", Span(100, 105, "Costs"))
    relation = replace(result().relations[0], causes=(referent,), effects=())
    lines = [line.rstrip() for line in shown([result(relations=(relation,))], width=46).splitlines()]
    assert lines[3:5] == ["  cause   Demand for every kind of product", '          fell sharply (via "Costs")']
    assert "  effect  (not stated)" in lines


def test_detections_and_skipped_rows(result):
    results = [result(relations=None, text="A."), result(relations=None, text="Ja.", score=None, skipped="not English")]
    assert shown(results).splitlines()[1:] == ["0.99 yes  A.", "skipped (not English)  Ja."]


def test_text_cannot_steer_the_terminal(result):
    text = "[red]a\x1b]0;title\x07 \x9b2J\u202e :smile:"
    output = shown([result(text=text, heading=text, relations=())])
    assert output.count(r"[red]a\x1b]0;title\x07 \x9b2J\u202e :smile:") == 2
    assert printable("é\tb\r\udc80\n") == "é\tb\\r\\udc80\n"


def test_printable_loads_no_heavy_library():
    code = "import sys, causemine.writers.terminal; print({'rich', 'orjson', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
