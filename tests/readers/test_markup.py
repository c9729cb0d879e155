import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causemine.readers import read_stream

PROSE = "Sales fell because the port closed for most of the winter."
LIST = "Margins fell due to the following:\n• higher wages\n• port delays"


def test_inline_elements_do_not_break_a_sentence(load):
    html = "<span>Sales fell </span><ix:nonFraction>4</ix:nonFraction><span>% due to strikes.</span>"
    assert load("a.html", html).sentences == ["Sales fell 4% due to strikes."]


def test_a_page_gives_its_own_prose(load):
    html = f"""<title>Shop</title><style>p {{}}</style><nav><p>Visit us because we are cheap.</p></nav>
        <div class="cookie-banner">We use cookies.</div><div class="has-sidebar"><h2>Results</h2>
        <p>{PROSE}<sup><a href="#n">1</a></sup></p><p style="display: none">Hidden words.</p>
        <ul><li><a href="/x">Ten things that cause rust</a></li></ul><h2>Strikes cut output</h2>
        <p>Fog, not <b>rain</b>,<br>delayed the ships.</p></div><footer>All rights reserved.</footer>"""
    assert load("a.html", html).placed == [
        (PROSE, None, "Results"),
        ("Strikes cut output", None, "Strikes cut output"),
        ("Fog, not rain, delayed the ships.", None, "Strikes cut output"),
    ]


@pytest.mark.parametrize(
    "items",
    [
        "<ul><li>higher wages<li><p>port delays</ul>",
        "<div><span>•</span><span>higher wages</span></div><div>• port delays</div>",
        "<table><tr><td>•</td><td>higher wages</td></tr><tr><td>•</td><td>port delays</td></tr></table>",
    ],
)
def test_lists_stay_with_their_lead_in(load, items):
    assert load("a.html", f"<p>Margins fell due to the following:</p>{items}").texts == [LIST]


def test_a_table_gives_only_its_prose(load):
    html = f"<table><tr><th>Item<th>Year<tr><td>Effect of rates<td>$<td>12<tr><td>Sales<td>(4)<td>{PROSE}</table>"
    assert load("a.html", html).sentences == [PROSE]


def test_a_filing_has_pages_and_sentences_that_cross_them(load):
    pages = [
        "<div>Fuel Costs</div><div>Fuel expense rose because prices</div>",
        "<div>went up in May.</div>",
        f"<p>{PROSE}",
    ]
    html = "".join(
        f'{page}<div>Acme annual report | {number}</div><hr style="page-break-after:always">'
        for number, page in enumerate(pages)
    )
    assert load("a.html", html).placed == [
        ("Fuel expense rose because prices went up in May.", 1, "Fuel Costs"),
        (PROSE, 3, "Fuel Costs"),
    ]


def test_a_declared_encoding(load):
    html = '<meta charset="iso-8859-2"><p>Floods closed the road to Łódź.</p>'
    for encoding in ("iso-8859-2", "utf-8"):
        assert load("a.html", html.encode(encoding)).texts == ["Floods closed the road to Łódź."]


def test_deep_nesting_is_read_up_to_the_limit(load):
    assert load("a.html", "<div>" * 3000 + PROSE).texts == [PROSE]
    assert "nested more than" in load("a.html", "<div>" * 100_000 + PROSE).errors
    assert "nested 50 deep" in load("a.md", f"{PROSE}\n\n{'>' * 60} {PROSE}").errors


def test_markdown(load):
    markdown = """---
title: Notes
---
# Results

Sales **fell** because the [port](https://example.org)
closed for most of the winter.

```python
print("Code causes nothing.")
```

Margins fell due to the following:
- higher wages
- port delays
"""
    result = load("a.md", markdown)
    assert result.texts == [f"{PROSE}\n\n{LIST}"]
    assert result.placed[0] == (PROSE, None, "Results")


def test_word(load, make):
    item = '<w:numPr><w:numId w:val="1"/></w:numPr>'
    body = (
        make.paragraph("Results", '<w:pStyle w:val="Titre1"/>')
        + "<w:p><w:r><w:t>Costs </w:t></w:r><w:del><w:r><w:delText>fell</w:delText></w:r></w:del>"
        + "<w:ins><w:r><w:t>rose</w:t></w:r></w:ins><w:r><w:tab/><w:t>due to fuel.</w:t></w:r></w:p>"
        + f"<w:tbl><w:tr><w:tc>{make.paragraph('12')}</w:tc><w:tc>{make.paragraph(PROSE)}</w:tc></w:tr></w:tbl>"
        + make.paragraph("Margins fell due to the following:")
        + make.paragraph("higher wages", item)
        + make.paragraph("port delays", item)
    )
    styles = '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'
    result = load("a.docx", make.docx(body, styles=styles, footnotes=make.paragraph("Ice caused it.")))
    assert result.texts == [f"Costs rose due to fuel.\n\n{PROSE}\n\n{LIST}\n\nIce caused it."]
    assert [heading for _, _, heading in result.placed] == ["Results"] * 5 + ["Footnotes"]


TAGS = "<p> </p> <li> <ul> <td> <tr> </tr> <table> <br> <pre> <h1> </h1> <nav> </body> <a\thref=x> <!-- <script> &#0;"


@given(
    st.lists(
        st.sampled_from([*TAGS.split(" "), "• ", "1. ", "Net Sales", "12", "due to:", "and the "]) | st.text(max_size=3)
    )
)
def test_any_markup_gives_ordered_marks(parts):
    html = f"<p>{PROSE}</p>" * 9 + "".join(parts)
    for name in ("a.html", "a.md"):
        for document in read_stream(io.BytesIO(html.encode()), name, on_error=lambda _: None):
            starts = [mark.start for mark in document.marks]
            assert starts == sorted(starts)
            assert all(start < len(document.text) for start in starts)
            assert document.text.startswith(PROSE)


@pytest.mark.parametrize(("name", "form"), [("a.txt", "{}\n\n{}"), ("a.md", "# {}\n\n{}"), ("a.html", "<h1>{}</h1>{}")])
@pytest.mark.parametrize("title", ["Flights Cancelled Due To Snow", "POWER LOSS CAUSED BY ICE"])
def test_a_title_that_gives_a_reason_is_mined(load, name, form, title):
    assert load(name, form.format(title, PROSE)).sentences == [title, PROSE]


def test_stacked_headings_come_off_the_sentence_that_they_are_glued_to(load):
    prose = "Our pre-tax income for 2031 was $2.2 billion, an increase due to lower rent."
    result = load("a.txt", f"RESULTS OF OPERATIONSYearly Highlights - 2031 Compared to 2030 {prose}")
    assert result.placed == [(prose, None, "Yearly Highlights - 2031 Compared to 2030")]


HEADLINES = ["Drought Drives Up Wheat Prices", "Storm Knocks Out Power"]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.txt", "{}\n{}"),
        ("a.md", "# {}\n## {}"),
        ("a.md", "| Year | Headline |\n|-|-|\n| 2021 | {} |\n| 2022 | {} |"),
        ("a.html", "<table><tr><td>2021<td>{}<tr><td>Reuters<td>{}</table>"),
        ("a.csv", "{},Reuters\n{},AP\n"),
        ("a.csv", "source,headline\nThe New York Times,{}\nAP,{}\n"),
    ],
)
def test_headlines_are_mined_as_rows_and_as_the_whole_input(load, name, form):
    assert load(name, form.format(*HEADLINES)).sentences == HEADLINES


def test_a_table_of_words_gives_only_what_may_state_something(load):
    html = "<table><tr><td>drug<td>side effects<tr><td>aspirin<td>heavy bleeding from long use</table>"
    assert load("a.html", html).sentences == ["heavy bleeding from long use"]


@pytest.mark.parametrize("tag", ["title", "script", "select"])
def test_a_tag_that_markdown_only_names_hides_nothing(load, tag):
    sentence = f"The page broke because its <{tag}> was empty."
    assert load("a.md", f'+++\ntitle = "Notes"\n+++\n{sentence}\n\n{PROSE}').sentences == [sentence, PROSE]


def test_a_collapsed_section_is_read(load):
    html = f'<p>{PROSE}</p><p>{PROSE}</p><div hidden>Not shown.</div><div hidden="until-found">Ice caused it.</div>'
    assert load("a.html", html).sentences == [PROSE, PROSE, "Ice caused it."]
