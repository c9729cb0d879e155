"""The inputs: real sentences, arranged by size and written in each format."""

import random
import re
import runpy
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from html import escape
from itertools import accumulate, cycle, islice
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace

import causemine
from causemine import Relation, Sentence, Span
from causemine.text.language import skip_reason
from causemine.text.sentences import split_sentences

ONE, FILING, TINY, QUARTER, LARGE = "one sentence", "the filing", "tiny documents", "a quarter", "the large input"
GROWTH = 4  # LARGE over QUARTER
Inputs = dict[str, Path]

SENTENCE = "Sales fell because the port closed."
_MOST_FROM_A_FILE = 500
_TINY = re.compile(
    r"(?=.{,100}$)[A-Z].* [a-z]+ [a-z]+ .*\."
)  # short, and plainly prose: a file without any is an error
_SENTENCES_IN_PARAGRAPH = 5

make = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "tests/readers/samples.py")))


def _html(texts: list[str]) -> str:
    return "\n".join(f"<p>{escape(text)}</p>" for text in texts)


def _jsonl(texts: list[str]) -> str:
    return make.jsonl({"id": number, "text": text} for number, text in enumerate(texts))


def _parquet(texts: list[str], path: Path) -> None:
    rows = path.with_suffix(".rows")
    rows.write_text(_jsonl(texts))
    make.parquet(path, f"FROM read_json('{rows}')")


# A file in one of these formats is one document. In the others, each paragraph is one.
PROSE: dict[str, Callable[[list[str]], str | bytes]] = {
    "txt": "\n\n".join,
    "md": "\n\n".join,
    "html": _html,
    "pdf": make.typeset,
    "docx": lambda texts: make.docx("".join(map(make.paragraph, texts))),
}
_CONTENT = PROSE | {
    "csv": lambda texts: make.delimited([["id", "text"], *enumerate(texts)]),
    "jsonl": _jsonl,
    "xlsx": lambda texts: make.xlsx(Sheet=[["id", "text"], *enumerate(texts)]),
    "warc": lambda texts: b"".join(make.response(_html([text]).encode()) for text in texts),
    "wet": make.wet,
}
FORMATS = [*_CONTENT, "parquet"]


def write_as(texts: list[str], path: Path) -> Path:
    if path.suffix == ".parquet":
        _parquet(texts, path)
    else:
        content = _CONTENT[path.suffix[1:]](texts)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


class Material:
    """`scale` multiplies the size of every input that is not the one sentence or the filing."""

    def __init__(self, documents: list[str], filing: str | None, folder: Path, scale: float) -> None:
        self.folder, self.scale = folder, scale
        by_file, pages = defaultdict(list), {}
        for document in causemine.read(*documents, on_error=lambda _: None):
            # Without its stop, a sentence would run into the next one in a paragraph.
            by_file[document.source] += [text for text in _sentences_of(document.text) if text[-1] in ".!?"]
            pages[document.source] = len({mark.page for mark in document.marks})
        draw = random.Random(0)
        self.sentences = [
            s for found in by_file.values() for s in draw.sample(found, min(len(found), _MOST_FROM_A_FILE))
        ]
        if not self.sentences:
            raise SystemExit("the documents hold no English prose")
        draw.shuffle(self.sentences)
        self.filing = Path(filing or max(pages, key=pages.get))
        self.filing_sentences = [s for document in causemine.read(self.filing) for s in _sentences_of(document.text)]
        self.tiny_count = self.scaled(10_000)
        self.tiny = cache(self._tiny)

    def scaled(self, count: int, least: int = 1) -> int:
        """A multiple of GROWTH, so that a quarter of it is whole."""
        return GROWTH * max(round(count * self.scale / GROWTH), least)

    def drawn(self, count: int) -> list[str]:
        """A quarter's sentences four times over, so that a quarter of the input is a quarter of the work."""
        return list(islice(cycle(self.sentences), count // GROWTH)) * GROWTH

    def new(self, name: str) -> Path:
        return Path(mkdtemp(dir=self.folder), name)

    def documents(self, extension: str, count: int) -> Inputs:
        large = self.drawn(count)
        texts = {ONE: [SENTENCE], FILING: self.filing_sentences, QUARTER: large[: count // GROWTH], LARGE: large}
        inputs = {size: write_as(_paragraphs(texts[size]), self.new(f"input.{extension}")) for size in texts}
        if self.filing.suffix == f".{extension}":
            inputs[FILING] = self.filing
        return inputs | {TINY: self.tiny(extension)}

    def _tiny(self, extension: str) -> Path:
        short = [sentence for sentence in self.sentences if _TINY.fullmatch(sentence) and not skip_reason(sentence)]
        texts = list(islice(cycle(short or [SENTENCE]), self.tiny_count))
        if extension not in PROSE:
            return write_as(texts, self.new(f"tiny.{extension}"))
        folder = Path(mkdtemp(dir=self.folder))
        for number, text in enumerate(texts):
            write_as([text], folder / f"{number:05}.{extension}")
        return folder

    def run_on(self, characters: int) -> Inputs:
        """One sentence that is nothing but causes and effects."""
        clauses = "".join(f"sales at plant {n} fell because port {n} closed, and " for n in range(characters // 40))
        texts = {ONE: SENTENCE, QUARTER: clauses[: characters // GROWTH], LARGE: clauses[:characters]}
        return {size: write_as([text], self.new("run-on.txt")) for size, text in texts.items()}

    def results(self, count: int) -> Inputs:
        made = {ONE: (1, 1), TINY: (self.tiny_count, 1), QUARTER: (count // GROWTH, 200), LARGE: (count, 200)}
        sentences = {size: made_up(*shape) for size, shape in made.items()} | {FILING: self.filing_results}
        inputs = {size: self.new("results.jsonl") for size in sentences}
        for size, path in inputs.items():
            causemine.write(sentences[size], path)
        return inputs

    @cached_property
    def filing_results(self) -> list[Sentence]:
        return list(causemine.load().extract_many(causemine.read(self.filing)))

    def labels(self, count: int) -> Inputs:
        """Half of them causal, as the screening model labels them."""
        scored = list(causemine.load("fast").detect_many(sorted(set(self.sentences)), keep_all=True, split=False))
        random.Random(0).shuffle(scored)
        classes = [[(s.text, label) for s in scored if s.causal == label and not s.skipped] for label in (True, False)]
        rows = [row for pair in zip(*classes, strict=False) for row in pair]
        if len(rows) < count:
            raise SystemExit(f"training needs {count // 2} causal sentences and as many others; give more documents")
        inputs = {QUARTER: self.new("labels.csv"), LARGE: self.new("labels.csv")}
        for path, size in zip(inputs.values(), (count // GROWTH, count), strict=True):
            path.write_text(make.delimited([("text", "label"), *rows[:size]]), encoding="utf-8", newline="")
        return inputs


def _sentences_of(text: str) -> list[str]:
    return [] if skip_reason(text) else [" ".join(text[start:end].split()) for start, end in split_sentences(text)]


def _paragraphs(sentences: list[str]) -> list[str]:
    starts = range(0, len(sentences), _SENTENCES_IN_PARAGRAPH)
    return [" ".join(sentences[start : start + _SENTENCES_IN_PARAGRAPH]) for start in starts]


_CAUSES = ["a {n}% increase in the {a} of {b}", "lower {a} {b}", "the impact of {a} on {b} in 2019", "improved {a} {b}"]
_EFFECTS = ["{a} {b} decreased ${n} million compared to the prior year", "The increase in {a} {b}", "{a} was {n}%"]


def made_up(count: int, in_a_document: int) -> Iterator[Sentence]:
    """Results of one relation each, with two causes and one effect. Words follow Zipf's law.

    Real results, repeated, would be too easy. Here nearly every phrase is new, so no cache helps and few merge.
    """
    draw = random.Random(0)
    words = ["".join(draw.choices("bcdfgklmnprtaeiou", k=draw.randint(4, 9))) for _ in range(5000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def phrase(templates: list[str]) -> str:
        a, b = draw.choices(words, cum_weights=weights, k=2)
        return draw.choice(templates).format(a=a, b=b, n=draw.randint(1, 99))

    for number in range(count):
        parts = [phrase(_EFFECTS), ", primarily ", "due to", " ", phrase(_CAUSES), " as well as ", phrase(_CAUSES), "."]
        starts = [0, *accumulate(map(len, parts))]
        effect, cue, first, second = (Span(starts[at], starts[at + 1], parts[at]) for at in (0, 2, 4, 6))
        relation = Relation(cue, (first, second), (effect,), draw.choice(["asserted"] * 5 + ["hedged"]), score=0.9)
        name = f"filing-{number // in_a_document}.pdf"
        yield Sentence(name, name, 1 + number % 50, None, 0, starts[-1], "".join(parts), 0.9, True, False, (relation,))
