"""How each experiment is trained: as its paper says, or on a shorter schedule that was chosen on dev."""

from dataclasses import replace

from causemine.datasets.download import data_folder
from causemine.training.loop import Schedule
from causemine.training.papers.experiments import (
    BOOTSTRAPPED,
    ENCODERS,
    FINCAUSAL,
    SEMEVAL,
    VECTORS,
    Experiment,
    Protocol,
)
from causemine.training.recipe import Recipe

PRETRAINED_VECTORS = VECTORS["spacy"]  # the paper's own word2vec vectors are not published


def recipe_for(experiment: Experiment, protocol: Protocol) -> Recipe:
    recipe = _paper(experiment)
    if protocol == "short":
        recipe = _short_encoder(experiment, recipe) if recipe.is_encoder else _short_word_network(experiment, recipe)
    if experiment.vectors:
        source = VECTORS[experiment.vectors]
        recipe = replace(recipe, vectors=str(data_folder() / "vectors" / source) if "." in source else source)
    return replace(recipe, max_tokens=experiment.max_tokens or recipe.max_tokens)


def _paper(experiment: Experiment) -> Recipe:
    if experiment.system in ENCODERS:
        # Neither paper gives a schedule, so this is BERT's own. The FinCausal paper does not give its alpha.
        alphas = (1.0, 2.0, 4.0, 8.0) if experiment.dataset == FINCAUSAL else (1.0,)
        return Recipe(ENCODERS[experiment.system], Schedule(3, 2e-5), truncate=True, stop_on="f1", alphas=alphas)
    rate = 1e-3 if experiment.system == "sase" else 1e-4
    schedule = Schedule(20, rate, optimizer="adam", weight_decay=3e-4, decay="plateau", clip=0.35)
    return Recipe(
        experiment.system,
        schedule,
        dropout=0.5,
        truncate=True,
        stop_on="f1",
        vectors=PRETRAINED_VECTORS,
        pooling="flatten",
    )


def _short_word_network(experiment: Experiment, recipe: Recipe) -> Recipe:
    recipe = replace(recipe, pooling="mean")
    tuned = replace(recipe, dropout=0.3, positive_repeats=2, vectors="benchmarks")  # on dev, for MCDN
    if experiment.dataset == SEMEVAL:
        rate = 4e-4 if experiment.system == "mcdn" else 2e-3
        return replace(tuned, schedule=Schedule(12, rate, 64, "adam", 1e-4, evaluate_every=200), focal_alpha=0.5)
    if (experiment.dataset, experiment.system) == (BOOTSTRAPPED, "mcdn"):
        return replace(tuned, schedule=Schedule(4, 4e-4, 256, evaluate_every=200, patience=2))
    rate = 5e-4 if experiment.system in ("mcdn", "transformer") else 1e-3
    return replace(recipe, schedule=Schedule(1, rate, evaluate_every=1000), dropout=0.1, positive_repeats=4)


def _short_encoder(experiment: Experiment, recipe: Recipe) -> Recipe:
    if (experiment.dataset, experiment.system) == (SEMEVAL, "bert"):
        return replace(recipe, schedule=Schedule(1, 5e-5))  # within half an hour of one CPU core
    if experiment.dataset in (SEMEVAL, FINCAUSAL):
        return replace(recipe, schedule=Schedule(3, 5e-5, batch_size=64, evaluate_every=150), alphas=recipe.alphas[:3])
    return replace(recipe, schedule=Schedule(2, 5e-5, batch_size=128, evaluate_every=200))
