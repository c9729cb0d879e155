import gc
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from causemine.cli.messages import Faults, printing_results, say
from causemine.cli.options import Aliases, Results
from causemine.errors import CausemineError, UsageError

if TYPE_CHECKING:
    from causemine.graph import CausalGraph, Chain, Edge

SHOWN_AT_A_TERMINAL = 15


def graph(
    results: Results,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="OUT", help="A .graphml, .json or .csv file. Without it, standard output."),
    ] = None,
    causes_of: Annotated[str | None, Option(metavar="CONCEPT", help="Only the edges into this concept.")] = None,
    effects_of: Annotated[str | None, Option(metavar="CONCEPT", help="Only the edges out of this concept.")] = None,
    chain: Annotated[
        tuple[str, str] | None, Option(metavar="FROM TO", help="Only the chains from one concept to another.")
    ] = None,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="Only the N best supported edges, or the N shortest chains.")
    ] = None,
    aliases: Aliases = None,
) -> None:
    """Merge results into a graph of concepts, and query or export it."""
    from causemine.graph.exports import write_edges, writer_for

    if sum(query is not None for query in (causes_of, effects_of, chain)) > 1:
        raise UsageError("ask one question at a time: --causes-of, --effects-of or --chain")
    if output and output.suffix.lower() == ".html":
        raise UsageError(f"to see the graph as a web page, run: causemine report RESULTS -o {output}")
    if output:
        writer_for(output)
    faults = Faults()
    merged = load_graph(results, aliases, output, faults)
    for phrase in (causes_of, effects_of, *(chain or ())):
        if phrase is not None and not merged.find(phrase):
            raise CausemineError(f"no concept matches {phrase!r}. {suggestions(merged, phrase)}")

    chains, edges = [], merged.edges
    if chain:
        chains = merged.chains(*chain, limit=top or 20)
        edges = list({(edge.cause, edge.effect): edge for found in chains for edge in found.edges}.values())
    elif causes_of is not None:
        edges = merged.causes_of(causes_of)
    elif effects_of is not None:
        edges = merged.effects_of(effects_of)
    answers: Sequence[Edge | Chain] = chains if chain else edges
    shown = answers[: top or (SHOWN_AT_A_TERMINAL if sys.stdout.isatty() and not output else None)]
    if output:
        write_edges(merged.concepts, edges if chain else edges[:top], output)
    else:
        with printing_results():
            (print_for_people if sys.stdout.isatty() else print_lines)(shown)
    summary = [describe(merged), *([f"wrote {output}"] if output else [])]
    if chain or len(shown) < len(merged.edges):
        more = " (--top N shows more)" if len(shown) < len(answers) else ""
        summary.insert(0, f"{len(shown):,} of {len(answers):,} {'chains' if chain else 'edges'}{more}")
    say("; ".join(summary))
    faults.exit_if_any()


def load_graph(results: list[Path], aliases: Path | None, output: Path | None, faults: Faults) -> "CausalGraph":
    from causemine.files import protect_inputs
    from causemine.graph import CausalGraph, read_aliases
    from causemine.graph.merging import collector_paused
    from causemine.readers.results import files_behind, read_results

    protect_inputs((file for path in (*results, aliases) if path for file in files_behind(path)), output)
    sentences = (sentence for path in results for sentence in read_results(path, on_error=faults.report))
    with collector_paused():
        merged = CausalGraph(sentences, aliases=read_aliases(aliases) if aliases else None)
        gc.freeze()  # the graph lives until the command ends, so the collector need never walk it
    return merged


def describe(merged: "CausalGraph") -> str:
    relations = sum(len(sentence.relations or ()) for sentence in merged.sentences)
    size = f"the graph has {len(merged.concepts):,} concepts and {len(merged.edges):,} edges"
    unplaced = f" ({merged.unplaced:,} do not link two concepts)" if merged.unplaced else ""
    return f"{size} from {relations:,} relations{unplaced}"


def suggestions(merged: "CausalGraph", phrase: str) -> str:
    from difflib import get_close_matches

    names = get_close_matches(phrase, merged.concepts, n=5) or list(merged.concepts)[:5]
    return f"Try: {', '.join(names)}" if names else "The graph is empty"


def print_lines(answers: "Sequence[Edge | Chain]") -> None:
    from causemine.graph import Chain
    from causemine.graph.exports import edge_dict
    from causemine.writers.jsonl import to_json

    for answer in answers:
        if isinstance(answer, Chain):
            record = {"sign": answer.sign, "status": answer.status, "edges": list(map(edge_dict, answer.edges))}
        else:
            record = edge_dict(answer)
        sys.stdout.buffer.write(to_json(record) + b"\n")


def print_for_people(answers: "Sequence[Edge | Chain]") -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    from causemine.graph import Chain
    from causemine.graph.exports import citation
    from causemine.writers.terminal import printable

    console = Console()
    for answer in answers:
        if isinstance(answer, Chain):
            names = [answer.edges[0].cause, *(edge.effect for edge in answer.edges)]
            console.print(Text(printable(f"{' → '.join(names)}: {answer.sign}, {answer.status}"), "bold underline"))
        for edge in answer.edges if isinstance(answer, Chain) else [answer]:
            support = f"{edge.asserted_documents or edge.documents} doc. · {edge.movements}"
            cause, effect = (printable(edge.cause), "cyan"), (printable(edge.effect), "magenta")
            console.print(Text.assemble(cause, " ", (edge.verdict, "bold"), " ", effect, "  ", support))
            console.print(Padding.indent(Text(printable(citation(edge.evidence[0])), "dim"), 2))
        console.print()
