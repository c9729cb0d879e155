from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from causemine.cli import options

ARCHITECTURES = "mcdn, scrn, transformer, textcnn, textrnn, sase, dpcnn, drnn, or a Hugging Face encoder's name"


def train(
    data: Annotated[str, Argument(metavar="DATA", help="A benchmark's name, or a file of labelled texts.")],
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL_DIR", help="The model folder to write.")],
    architecture: Annotated[
        str | None, Option(metavar="NAME", help=f"Train a new classifier instead of fine-tuning: {ARCHITECTURES}.")
    ] = None,
    base: Annotated[str, Option(metavar="NAME|DIR", help="The model to fine-tune, and to compare with.")] = "default",
    text_column: Annotated[str | None, Option(metavar="NAME", help="A table's column of text.")] = None,
    label_column: options.LabelColumn = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="The same seed and data give the same model.")] = 0,
    threads: options.Threads = None,
    epochs: Annotated[float | None, Option(min=0.001, max=1e6, help="The most passes over the data.")] = None,
    learning_rate: Annotated[float | None, Option(min=1e-9, max=1, help="The peak learning rate.")] = None,
    batch_size: Annotated[int | None, Option(min=1, help="Texts in a step.")] = None,
    max_tokens: Annotated[
        int | None, Option(min=16, max=8192, help="Tokens in a window (128). Longer texts take several.")
    ] = None,
    vectors: Annotated[
        str | None,
        Option(
            metavar="SOURCE",
            help="train (the default), benchmarks, corpus:PATH, spacy:MODEL, or a word2vec, GloVe or fastText file.",
        ),
    ] = None,
    unknown_words: Annotated[
        Literal["shared", "trainable"] | None, Option(help="Words with no vector share one, or each learns its own.")
    ] = None,
    pooling: Annotated[Literal["mean", "flatten"] | None, Option(help="Of MCDN's Transformer states.")] = None,
    alpha: Annotated[
        list[float] | None,
        Option(min=0.001, max=1000, help="An encoder's weight on causal rows. Repeat it to keep the best on dev."),
    ] = None,
    show_marker: Annotated[bool, Option("--show-marker", help="Tell an encoder where the marker is.")] = False,
) -> None:
    """Fine-tune the bundled model on your labels, or train one of the papers' classifiers."""
    from causemine.cli.messages import say
    from causemine.datasets import load_dataset
    from causemine.errors import UsageError, needs_extra

    given = {
        "epochs": epochs,
        "learning_rate": learning_rate,
        "batch_size": batch_size,
        "max_tokens": max_tokens,
        "vectors": vectors,
        "unknown_words": unknown_words,
        "pooling": pooling,
        "alphas": tuple(alpha or ()),
        "show_marker": show_marker,
    }
    changes = {name: value for name, value in given.items() if value}
    flags = {name: "--" + name.replace("_", "-").replace("alphas", "alpha") for name in changes}
    if changes and not architecture:
        raise UsageError(f"{', '.join(flags.values())} can only be used with --architecture")
    dataset = load_dataset(data, text_column=text_column, label_column=label_column, seed=seed, on_note=say)
    dataset.check_trainable(fine_tuning=not architecture)  # before the slow imports

    with needs_extra("train"):
        from causemine.training.card import comparison
        from causemine.training.job import train_model
        from causemine.training.recipe import WORD_NETWORKS, applies, changed, default_recipe

        recipe = None
        if architecture:
            name = architecture.lower() if architecture.lower() in WORD_NETWORKS else architecture
            if unused := [flags[setting] for setting in changes if not applies(setting, name)]:
                raise UsageError(f"{', '.join(unused)} cannot be used with the architecture {name}")
            recipe = changed(default_recipe(name, len(dataset.train)), changes)
        sizes = f"{len(dataset.train):,} rows to train on, {len(dataset.dev):,} for dev, {len(dataset.test):,} held out"
        say(f"{dataset.name}: {sizes}")
        before, after = train_model(dataset, output, recipe, seed=seed, base=base, threads=threads)
    for row in [("held out", f"before ({Path(base).name})", "after"), *comparison(before, after)]:
        print(f"{row[0]:<18} {row[1]:<32} {row[2]}")
    say(f"Wrote {output}. Use it with: causemine {'detect' if recipe else 'extract'} --model {output} INPUT")
