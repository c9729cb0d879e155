"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Inputs = Annotated[list[str], Argument(metavar="INPUT", help="Files, folders, globs, or - for standard input.")]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="OUT",
        help="A .xlsx, .csv, .tsv, .parquet, .jsonl, .json or .html file. Without it, results go to standard output.",
    ),
]
Results = Annotated[
    list[Path],
    Argument(metavar="RESULTS", help="A .jsonl or .json file from `extract`, a folder from `corpus`, or - for a pipe."),
]
Aliases = Annotated[
    Path | None, Option(metavar="FILE", help="A table with the columns alias and concept: wordings to merge.")
]
ModelName = Annotated[str, Option("--model", metavar="NAME|DIR", help="A bundled model's name, or a model folder.")]
Threshold = Annotated[
    float | None, Option(metavar="P", help="The least score that counts as a finding. By default, the model's own.")
]
Threads = Annotated[int | None, Option(min=1, metavar="N", help="Cores to use. By default, all.")]
Device = Annotated[str, Option(metavar="cpu|cuda", help="Where the model runs.")]
TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="A table's column of text. By default, the one that holds the prose.")
]
LabelColumn = Annotated[str | None, Option(metavar="NAME", help="A table's column of labels.")]
TaskName = Annotated[
    str | None,
    Option("--task", metavar="causal|fincausal|counterfactual", help="What to score. By default, the model's first."),
]
KeepAll = Annotated[bool, Option("--all", help="Also emit sentences with no finding.")]
NoSplit = Annotated[bool, Option("--no-split", help="Score each row as one text, not sentence by sentence.")]
Unique = Annotated[bool, Option("--unique", help="Drop sentences that were already emitted.")]
