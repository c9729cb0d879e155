from dataclasses import replace

import pytest

from causemine.errors import ReadError, UsageError
from causemine.graph import CausalGraph, read_aliases
from causemine.records import Span


def links(edges):
    return [(edge.cause, edge.sign, edge.effect) for edge in edges]


@pytest.mark.parametrize(
    ("markup", "worded", "sign", "movement"),
    [
        ("{Costs rose} <due to> [higher rent].", "promotes", "promotes", "higher → higher"),
        ("{Costs fell} <due to> [lower rent].", "promotes", "promotes", "lower → lower"),
        ("{Sales fell} <due to> [higher prices].", "promotes", "inhibits", "higher → lower"),
        ("{Sales rose} <due to> [lower prices].", "promotes", "inhibits", "lower → higher"),
        ("[Lower rent] <reduced> {costs}.", "inhibits", "promotes", "lower → lower"),
        ("[Aspirin] <prevented> {a fall in blood flow}.", "inhibits", "promotes", "present → higher"),
        ("{Costs rose}, <offset by> [lower rent].", "inhibits", "promotes", "lower → lower (offset)"),
        ("{Costs fell}, <offset by> [higher rent].", "inhibits", "promotes", "higher → higher (offset)"),
        ("{Costs rose}, <offset by> [hedging].", "promotes", "inhibits", "present → lower (offset)"),
        ("[Aspirin] <improved> {pain}.", "promotes", "inhibits", "present → lower"),
        ("[Noise] <worsened> {sleep}.", "promotes", "inhibits", "present → lower"),
        ("[Salt] <improved> {blood pressure}.", "promotes", "affects", "present → changes"),
        ("[Higher rent] <affects> {costs}.", "affects", "affects", "higher → changes"),
        ("[Changes in rent] <reduced> {costs}.", "inhibits", "affects", "changes → lower"),
        ("{Margin was 3%} <due to> [higher rent].", "promotes", "affects", "higher → changes"),
    ],
)
def test_signs_compose(claim, markup, worded, sign, movement):
    [edge] = CausalGraph([claim(markup, worded)]).edges
    assert (edge.sign, edge.movements, edge.offset) == (sign, movement, "offset" in markup)


def test_an_edge_counts_documents_and_keeps_every_quote(claim):
    graph = CausalGraph(
        [
            claim("{Costs rose} <due to> [higher fuel prices]."),
            claim("{Costs rose} <due to> [higher fuel prices]."),
            claim("{Costs fell $2 million} <due to> [a 12% drop in the price of fuel].", document="b.txt"),
            claim("[Fuel prices] may <raise> {costs}.", status="hedged", document="c.txt"),
        ]
    )
    [edge] = graph.edges
    assert (edge.cause, edge.sign, edge.status, edge.disputed) == ("fuel prices", "promotes", "asserted", False)
    assert (edge.documents, edge.asserted_documents, edge.hedged_documents) == (3, 2, 1)
    assert [(e.cause_direction, e.cause_amount, e.effect_amount) for e in edge.asserted] == [
        ("up", None, None),
        ("up", None, None),
        ("down", "12%", "$2 million"),
    ]


def test_denial_makes_no_edge_but_disputes_one(claim):
    denial = claim("[Sugar] does not <cause> {tooth decay}.", status="denied", document="b.txt")
    assert (CausalGraph([denial]).edges, CausalGraph([denial]).concepts) == ([], {})
    [edge] = CausalGraph([denial, claim("[Sugar] <causes> {tooth decay}.")]).edges
    assert (edge.verdict, edge.documents, edge.denied_documents) == ("promotes (disputed)", 1, 1)


def test_opposite_signs_are_shown_and_a_hedge_does_not_outvote_a_fact(claim):
    raises = claim("[Coffee] <raises> {pulse}.")
    [edge] = CausalGraph([raises, claim("[Coffee] <lowers> {pulse}.", "inhibits")]).edges
    assert edge.verdict == "mixed (disputed)"
    [edge] = CausalGraph([raises, *[claim("[Coffee] may <lower> {pulse}.", "inhibits", "hedged")] * 3]).edges
    assert edge.verdict == "promotes (disputed)"


def test_drivers_rank_above_offsets_bare_influences_and_risks(claim):
    sentences = [claim("{Costs rose} <due to> [higher wages].")]
    for document in "abc":
        sentences.append(claim("[War] could <raise> {costs}.", status="hedged", document=document))
        sentences.append(claim("{Costs rose}, <offset by> [lower rent].", "inhibits", document=document))
    sentences += [claim("[Weather] <affects> {costs}.", "affects", document=document) for document in "ab"]
    assert [edge.cause for edge in CausalGraph(sentences).causes_of("cost")] == ["wages", "rent", "weather", "war"]


def test_softening_an_impact_does_not_act_on_its_source(claim):
    graph = CausalGraph([claim("[Hedging] <reduced> {the impact of higher fuel prices}.", "inhibits")])
    assert links(graph.edges) == [("hedging", "inhibits", "effect of fuel prices")]


def test_only_names_keep_the_capital_that_opens_a_sentence(claim):
    graph = CausalGraph([claim("[Europe] <raised> {tolls} in Europe."), claim("[Rain] <caused> {tolls}.")])
    assert set(graph.concepts) == {"Europe", "rain", "tolls"}


def test_pointers_are_counted_not_placed(claim):
    graph = CausalGraph([claim("[This] <caused> {delays}."), claim("<As a result>, {we cut jobs}.")])
    assert (graph.concepts, graph.unplaced) == ({}, 2)


def test_a_pointer_gives_its_direction_to_what_it_refers_to(claim):
    sentence = claim("{The decrease} was <due to> [higher rent].")
    [relation] = sentence.relations
    effect = Span(-20, -2, "Profit was $4 million", via=relation.effects[0])
    graph = CausalGraph([replace(sentence, relations=(replace(relation, effects=(effect,)),))])
    assert links(graph.edges) == [("rent", "inhibits", "profit")]


def test_a_bare_change_belongs_to_the_level_before_it(claim):
    graph = CausalGraph([claim("Profit was $5 million, {a 4% decrease from 2020}, <due to> [higher rent].")])
    assert links(graph.edges) == [("rent", "inhibits", "profit")]


def test_an_abbreviation_may_be_defined_later_in_another_document_with_no_finding(claim):
    graph = CausalGraph(
        [
            claim("[MTX] <reduced> {swelling}.", "inhibits"),
            claim("Patients took weekly methotrexate (MTX).", document="b.txt"),
            claim("[Methotrexate] <caused> {nausea}.", document="c.txt"),
        ]
    )
    assert links(graph.effects_of("mtx")) == [
        ("methotrexate", "inhibits", "swelling"),
        ("methotrexate", "promotes", "nausea"),
    ]
    assert len(graph.sentences) == 2


def test_an_abbreviation_with_two_meanings_is_not_lent(claim):
    graph = CausalGraph(
        [
            claim("We studied acute lung injury (ALI).", document="a"),
            claim("[ALI relapses] <cause> {fatigue}.", document="a"),
            claim("We studied acute limb ischemia (ALI).", document="b"),
            claim("[ALI relapses] <cause> {fatigue}.", document="b"),
            claim("[ALI relapses] <cause> {fatigue}.", document="c"),
        ]
    )
    causes = [edge.cause for edge in graph.edges]
    assert causes == ["acute lung injury relapses", "acute limb ischemia relapses", "ALI relapses"]


def test_two_letters_and_plain_words_in_brackets_are_not_lent(claim):
    sentences = [claim("We sold ultrasound (US) to a chain in Asia (China).", document="a")]
    sentences += [claim("Then [US] and [China] <caused> {delays}.", document=document) for document in "ab"]
    assert {edge.cause for edge in CausalGraph(sentences).edges} == {"ultrasound", "US", "China"}


def test_aliases_merge_name_and_answer_queries(claim, tmp_path):
    (tmp_path / "aliases.csv").write_text("Alias;Concept\nfuel costs;Fuel bill\nfuel expense;Fuel bill\n")
    sentences = [claim("{Fuel costs rose} <on> [war]."), claim("{Fuel expenses rose} <on> [war].", document="b")]
    graph = CausalGraph(sentences, aliases=read_aliases(tmp_path / "aliases.csv"))
    [edge] = graph.causes_of("the cost of fuel")
    assert (edge.effect, edge.documents) == ("Fuel bill", 2)
    ring = CausalGraph(sentences, aliases={"fuel cost": "fuel expense", "fuel expense": "fuel cost"})
    assert len(ring.edges) == 1


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("from,to\nrain,weather\n", "columns alias and concept"),
        ("alias,concept\nrain,weather\nsnow,\n", "needs both"),
        ("alias,concept\nrain,weather\nrain,water\n", "two concepts"),
    ],
)
def test_a_bad_alias_file_says_why(tmp_path, table, message):
    (tmp_path / "aliases.csv").write_text(table)
    with pytest.raises(ReadError, match=message):
        read_aliases(tmp_path / "aliases.csv")


def test_a_query_finds_kinds_but_not_opposites(claim):
    effects = ["revenue", "cargo revenue", "cost of revenue", "no revenue", "non-fuel costs", "fuel costs"]
    graph = CausalGraph([claim(f"[War] <caused> {{{effect}}}.") for effect in effects])
    assert graph.find("Revenues") == ["revenue", "cargo revenue"]
    assert graph.find("fuel cost") == graph.find("fuel") == ["fuel costs"]
    assert graph.find("rain") == graph.find("") == []


def test_chains_come_shortest_first_and_compose(claim):
    graph = CausalGraph(
        [
            claim("[Drought] <cut> {harvests}.", "inhibits"),
            claim("[Smaller harvests] <raised> {prices}."),
            claim("[Prices] may <cause> {unrest}.", status="hedged"),
            claim("[Unrest] <cut> {harvests}.", "inhibits"),
            claim("[Drought] <affects> {unrest}.", "affects"),
        ]
    )
    chains = graph.chains("drought", "unrest")
    assert [(len(c.edges), c.sign, c.status) for c in chains] == [(1, "affects", "asserted"), (3, "promotes", "hedged")]
    assert graph.chains("drought", "unrest", max_links=2) == graph.chains("drought", "unrest", limit=1) == chains[:1]
    assert graph.chains("unrest", "drought") == []


def test_detect_results_are_refused(claim):
    with pytest.raises(UsageError, match="causemine extract"):
        CausalGraph([replace(claim("Heat cracks rails."), relations=None)])


def test_a_long_form_does_not_start_at_a_preposition(claim):
    graph = CausalGraph(
        [claim("We track parcel revenue per available truck mile (PRATM)."), claim("[Snow] <hurt> {PRATM}.")]
    )
    assert graph.edges[0].effect == "parcel revenue per available truck mile"


def test_a_sentence_in_capitals_gives_the_same_edge(claim):
    markup = "{Sales fell} <due to> [higher prices]."
    assert links(CausalGraph([claim(markup), claim(markup.upper())]).edges) == [("prices", "inhibits", "sales")]
