import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causemine.text.sentences import label_pieces, split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Ito et al. [2011] showed that heat causes cracks.",
        "Ito et al. (2011) showed that heat causes cracks.",
        "Dr. J. K. Rao of the U.S. Army blamed St. Louis weather, e.g. Hail.",
        "Acme Inc. (“Acme”) lost $3.5 million, or approx. 4.2%, in Jan. 2020.",
        "E. coli causes cramps (see Fig. 3 and No. 4).",
        '"Why did it fail?" she asked.',
        "Traffic to shop.example.com fell because of ASP.NET errors in report.PDF files.",
        "WestJet and SkyMiles revenue rose because McDonald's paid.",
        "LinkedIn revenue rose because hiring picked up.",
        "LogMeIn revenue rose because offices closed.",
        "3M sales fell because demand slowed.",
        "Call 800 555 1212 if smoke causes alarm.",
        "Pain fell in 12 (40%) Asian and 9 (31%) European patients due to rest.",
        "Scores improved after treatment at weeks 1 2 3 4 5 6.",
        "Profits fell to 1 234 567",
        "Costs rose for (1) fuel, (2) wages and (3) rent.",
        "The risks in Item 1A. Risk Factors may cause losses.",
        "heat causes cracks",
        "Sleep Loss Impairs Memory",
        "word " * 500 + "costs fell due to cheaper fuel.",
        textwrap.fill("plain words go on " * 120 + "costs fell due to cheaper fuel.", 72),
        "The board found the cause to be:\nThe pilot's late turn.",
    ],
    ids=lambda text: text[:30],
)
def test_one_sentence(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    ("first", "gap", "second"),
    [
        ("Smoking causes cancer.", " ", "Patients die."),
        ("We paid the tax.", " ", "Stock fell."),
        ("Sales rose in 2018.", "", "Our costs fell because fuel was cheap."),
        ("Load was 85.5%.", "", "Unit revenue rose."),
        ("We hired more staff.", "", "Net income fell."),
        ("We left the U.S.", " ", "The move cut costs."),
        ("They lacked vitamin D.", " ", "Bones weakened."),
        ('He said "it broke."', " ", "Nobody came."),
        ("Demand slowed.", " ", "iPhone sales fell."),
        ("sales fell.", " ", "costs rose."),
        ("Did it help?", " ", "No."),
        ("Salt raises pressure.", "[12] ", "Exercise lowers it."),
        ("Salt raises pressure.", "1,2 ", "Exercise lowers it."),
        ("We compared two drugs.", "; ", "Both caused nausea."),
        ("It rained.", "</p><p>", "Roads flooded."),
        ("Sales fell as ports closed", "\n\n", "costs rose"),
        ("Sales fell as ports closed", "\r\n \r\n", "Costs rose"),
    ],
)
def test_two_sentences(first, gap, second):
    assert sentences(first + gap + second) == [first, second]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", range(28, 90, 3))
def test_hard_wraps_are_spaces(width, newline):
    expected = [
        "Deliveries from our Hamburg plant to North American dealers slipped by 12 days because Baltic ports froze.",
        "The delay cost us (1) sales of 4,000 units and (2) goodwill - mostly in Canada.",
        "Management expects Asian demand to recover in 2025.",
    ]
    text = newline.join(textwrap.wrap(" ".join(expected), width))
    assert [" ".join(sentence.split()) for sentence in sentences(text)] == expected


@pytest.mark.parametrize(
    "lines",
    [
        [
            "Sales fell because the port closed",
            "Costs rose due to dearer fuel oil",
            "Rain delayed the harvest in Spain",
        ],
        ["sales fell because the port closed", "costs rose", "rain delayed the harvest"],
        ["Storm Shuts Ports", "Strike Halts Trains", "Frost Ruins Crops", "Fog Grounds Jets", "Prices rose."],
    ],
)
def test_one_sentence_a_line(lines):
    assert sentences("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "markers", [("\n• ", "\n• "), ("•", "•"), ("\n- ", "\n- "), ("\n1. ", "\n2. "), ("\n(a) ", "\n(b) ")]
)
def test_a_bullet_is_a_sentence_without_its_marker(markers):
    text = "Margins fell due to the following:{}higher wages{}port delays".format(*markers)
    assert sentences(text) == ["Margins fell due to the following:", "higher wages", "port delays"]


@pytest.mark.parametrize(
    "stuck",
    [
        "Cargo RevenueYear Ended December 31,(in millions)20232022Freight$1,204$1,1109.4%Mail8877(3.2)%",
        "Freight $ 1,204 $ 1,110 8 % Mail 88 77 14 % ",
        "Region  2023  2022\nNorth  1,204  1,110\nEffect of exchange rates  88  77\n",
        "Liquidity and Capital Resources",
        "Outlook\n",
        "41 Table of Contents ",
        "Acme Corp. | 2023 Form 10-K | 17 ",
        "28",
    ],
)
def test_prose_is_parted_from_what_is_stuck_to_it(stuck):
    prose = "Freight revenue rose 8% because rates went up."
    assert sentences(stuck + prose) == [prose]


@pytest.mark.parametrize(
    "prose",
    ["Costs rose due to fuel, as this table shows:", "Dearer fuel squeezed margins in every one of our regions"],
)
def test_prose_before_a_table_is_kept(prose):
    kept = sentences(prose + " Fuel $ 1,204 $ 1,110 8 % Wages 88 77 14 %")
    assert len(kept) == 1
    assert kept[0].startswith(prose)


def test_a_heading_before_a_space():
    assert sentences("Results of Operations The strike cut output.") == ["The strike cut output."]
    assert len(sentences("In March 2020 The strike cut output.")[0].split()) == 7


def test_a_title_that_states_something_is_prose():
    text = "Heat Causes Cracks\n\nCauses of Cracks\n\nWe tested ten beams."
    assert [kind for kind, _, _ in label_pieces(text)] == ["heading", "prose", "heading", "prose"]


@pytest.mark.parametrize(
    "headline",
    [
        "Drought Drives Up Wheat Prices",
        "Storm Knocks Out Power",
        "Sleep Loss Impairs Memory",
        "Strikes Delay Harvest",
        "Heat and Drought Ruin Crops",
        "Frost Blamed for Poor Harvest",
        "Wheat Prices Soar After Drought",
        "FOG GROUNDS JETS",
    ],
)
def test_a_headline_above_prose_is_a_sentence(headline):
    assert sentences(f"{headline}\n\nWe met on Monday.") == [headline, "We met on Monday."]


@pytest.mark.parametrize(
    "heading",
    [
        "Effects of Inflation on Costs",
        "Factors That Affect Results",
        "Aircraft Fuel Price Risk",
        "Liquidity and Capital Resources",
        "Passenger Revenues by Region",
        "2016 Compared to 2015",
    ],
)
def test_a_heading_that_only_names_is_no_sentence(heading):
    assert sentences(f"{heading}\n\nWe met on Monday.") == ["We met on Monday."]


@pytest.mark.parametrize(
    "line",
    [
        "Vessel: Sea Wren Home Port: Oban",
        "Crew injuries: none",
        "☒ day trip ☐ overnight",
        "aspirin\tpain relief\toral",
        "| aspirin | pain relief |",
        "Effects of delay . . . . . . 12",
    ],
)
def test_forms_and_rows_of_labels_are_left_out(line):
    assert sentences(f"We met.\n\n{line}\n\nWe left.") == ["We met.", "We left."]


@pytest.mark.parametrize(
    "line",
    [
        "Probable cause: worn brakes",
        "Update: Storm Knocks Out Power",
        "Remarks: heavy rain flooding the lower deck",
        "☒ rust weakens steel",
        "smoking upregulates ACE2",
        "fog\tflights held back by poor visibility",
    ],
)
def test_a_field_or_a_row_that_may_state_something_is_kept(line):
    assert sentences(f"We met.\n\n{line}\n\nWe left.") == ["We met.", line, "We left."]


@pytest.mark.parametrize(
    "unit", [".", ". ", "\n", "•", "1 ", "aB", "A. ", "(", "1,", "Ab\n", "- \n", "Table of Contents"]
)
def test_long_runs_finish(unit):
    text = unit * 20_000 + " Rain caused floods."
    assert sentences(text)[-1].endswith("floods.")


FRAGMENTS = [
    *".!?:;,()•-\n\r\f \t“”$%",
    "\n\n",
    "The",
    "rain",
    "U.S.",
    "2018",
    "1,204",
    "Net Sales",
    "a)",
    "<br>",
    "é",
    "😀",
]


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_sentences_are_ordered_trimmed_and_inside_the_text(text):
    position = 0
    for start, end in split_sentences(text):
        assert position <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
        position = end
    assert split_sentences(text) == [(start, end) for kind, start, end in label_pieces(text) if kind == "prose"]


@given(st.lists(st.sampled_from(["rain", "Floods", "caused", "the", "U.S.", ".", ",", "\n", "2018", "5%", "•"])))
def test_no_word_of_a_causal_statement_is_lost(words):
    text = " ".join([*words, "storms delayed the harvest because fields were wet."])
    assert sentences(text)[-1].endswith("storms delayed the harvest because fields were wet.")


SHOUTED = [
    "DURING THE LANDING ROLL THE AIRPLANE VEERED LEFT AS A RESULT OF A FLAT TIRE AND STRUCK A DITCH BESIDE THE RUNWAY.",
    "OIL STARVATION DESTROYED BOTH MAIN BEARINGS SHORTLY AFTER TAKEOFF FROM A PRIVATE GRASS STRIP NEAR HOME.",
]


@pytest.mark.parametrize("width", range(35, 100, 5))
@pytest.mark.parametrize("above", ["", "The report of the crew reads as follows.\n\n"])
def test_wrapped_capitals_are_sentences_and_not_headings(width, above):
    found = sentences(above + textwrap.fill(" ".join(SHOUTED), width))
    assert [" ".join(sentence.split()) for sentence in found[bool(above) :]] == SHOUTED


def test_nothing_is_a_heading_where_all_is_in_capitals():
    lines = ["BIRD STRIKE SHATTERED WINDSHIELD", "ICE ON RUNWAY", "CREW LANDED SAFELY."]
    assert " ".join(sentences("\n\n".join(lines))) == " ".join(lines)
    assert sentences("ENGINE QUIT DUE TO ICE 1430 250 27 FT AGL.")[0].startswith("ENGINE QUIT DUE TO ICE")
