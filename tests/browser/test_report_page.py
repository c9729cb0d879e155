from dataclasses import replace

import pytest
from playwright.sync_api import expect

from causemine.records import Relation, Sentence, Span
from causemine.report import write_report

MARKUP = "</script><!--<img src=x.png onerror=alert(1)><u>"


def finding(cause, cue, effect, status="asserted", sign="promotes", score=0.9, source="/home/me/a.pdf"):
    text = f"😀 {cause} {cue} {effect}."
    cause, cue, effect = (Span(text.index(part), text.index(part) + len(part), part) for part in (cause, cue, effect))
    relation = Relation(cue, (cause,), (effect,), status, sign, score)
    return Sentence(source, source, 7, "Costs", 0, len(text), text, score, True, False, (relation,))


@pytest.fixture
def report(visit, tmp_path):
    def show(sentences):
        write_report(sentences, tmp_path / "report.html")
        return visit((tmp_path / "report.html").as_uri())

    return show


@pytest.fixture
def page(report):
    return report(
        [
            finding("Higher wages", "raised", "costs"),
            finding("Wages", "did not affect", "costs", "denied", "affects", source="/home/me/b.pdf"),
            finding("Lower rent", "offset", "the rise in costs", sign="inhibits", score=0.6),
            finding("War", "may raise", "costs", "hedged"),
            finding("Higher costs", "cut", "profit", sign="inhibits", source="/home/me/b.pdf"),
        ]
    )


def test_the_table_is_filtered_and_highlighted(page):
    causes = page.locator("#rows mark.cause")
    expect(causes).to_have_count(5)
    for label, choice, expected in [
        ("Status", "hedged", ["War"]),
        ("Source", "b.pdf", ["Wages", "Higher costs"]),
        ("Sign", "inhibits", ["Lower rent", "Higher costs"]),
    ]:
        page.locator(f"#{label.lower()}").select_option(label=choice)
        expect(causes).to_have_text(expected)
        page.locator(f"#{label.lower()}").select_option(label="Any")
    page.get_by_label("Search").fill("RENT costs")
    expect(page.locator("#rows mark")).to_have_text(["Lower rent", "offset", "the rise in costs"])
    page.get_by_label("Least score").fill("0.7")
    expect(page.locator("#matches")).to_have_text("0 of 5 relations")


def test_causes_lie_left_and_every_edge_opens_its_quotes(page):
    expect(page.locator("#centre")).to_have_text("costs")
    expect(page.locator("#causes .edge")).to_have_text(["+ promotes1", "offsets1", "+ promotes1"])
    left, middle, right = (page.locator(part).bounding_box()["x"] for part in ("#causes", "#centre", "#effects"))
    assert left < middle < right
    page.locator("#effects .edge").click()
    expect(page.locator("#quotes .sentence")).to_have_text("😀 Higher costs cut profit.")
    expect(page.locator("#quotes .place")).to_have_text("b.pdf · page 7 · Costs")
    page.get_by_role("button", name="wages + promotes costs").press("Enter")
    expect(page.locator("#quotes .badge")).to_have_text(["asserted", "denied"])
    expect(page.locator("#quotes")).to_contain_text("The sources disagree")
    assert "/home/me" not in page.content()


def test_offsets_and_risks_are_not_drivers_and_the_picture_moves(page):
    expect(page.locator("#drivers .name")).to_have_text(["wages", "costs"])
    page.get_by_label("Hedged links").uncheck()
    expect(page.locator("#causes .name")).to_have_text(["wages", "rent"])
    page.locator("#effects .node").click()
    expect(page.locator("#centre")).to_have_text("profit")
    page.get_by_label("Find a concept").fill("wag")
    page.keyboard.press("Enter")
    expect(page.locator("#centre")).to_have_text("wages")


def test_markup_stays_text_and_nothing_overflows_a_phone(report):
    sentence = finding(f"Heat {MARKUP}", "warps", "rails" * 30, source=MARKUP[9:] + ".csv")
    page = report([replace(sentence, heading=MARKUP, metadata={MARKUP: MARKUP})])
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator("#rows summary").click()
    for part in ("mark.cause", "summary", "dt", "dd"):
        expect(page.locator(f"#rows {part}")).to_contain_text(MARKUP)
    expect(page.locator("#source option").last).to_have_text(MARKUP[9:] + ".csv")
    expect(page.locator("img, u")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_long_lists_unfold_to_their_end(report):
    page = report([finding(f"Storm X{number}", "caused", "floods") for number in range(60)])
    page.locator("#more-rows").click()
    expect(page.locator("#rows tr")).to_have_count(60)
    expect(page.locator("#more-rows")).to_be_hidden()
    while page.locator("#causes .more").count():
        page.locator("#causes .more").click()
    expect(page.locator("#causes .edge")).to_have_count(60)


def test_no_findings_and_no_edges(report):
    expect(report([]).locator("#nothing")).to_be_visible()
    page = report([finding("This", "caused", "floods")])
    expect(page.locator("#rows tr")).to_have_count(1)
    expect(page.locator("#footer")).to_contain_text("1 relation")
