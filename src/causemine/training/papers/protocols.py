"""How each experiment is trained: as its paper says, or within minutes on one CPU core."""

from dataclasses import replace

from causemine.datasets.download import data_folder
from causemine.training.loop import Schedule
from causemine.training.papers.experiments import ENCODERS, FINCAUSAL, SEMEVAL, VECTORS, Experiment, Protocol
from causemine.training.recipe import Recipe

PRETRAINED_VECTORS = "spacy:en_core_web_lg"  # the paper's own word2vec vectors are not published


def recipe_for(experiment: Experiment, protocol: Protocol) -> Recipe:
    recipe = _paper(experiment)
    if protocol == "short":
        recipe = _short_encoder(experiment, recipe) if recipe.is_encoder else _short_word_network(experiment, recipe)
    if experiment.vectors:
        source = VECTORS[experiment.vectors]
        recipe = replace(recipe, vectors=source if source == "train" else str(data_folder() / "vectors" / source))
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
    rate = 5e-4 if experiment.system in ("mcdn", "transformer") else 1e-3
    epochs, evaluate_every, dropout = (4, 250, 0.2) if experiment.dataset == SEMEVAL else (1, 1000, 0.1)
    schedule = Schedule(epochs, rate, evaluate_every=evaluate_every)
    return replace(recipe, schedule=schedule, dropout=dropout, positive_repeats=4, pooling="mean")


def _short_encoder(experiment: Experiment, recipe: Recipe) -> Recipe:
    epochs = {SEMEVAL: 0.5, FINCAUSAL: 0.3}.get(experiment.dataset, 0.1)
    schedule = Schedule(epochs, 5e-5, batch_size=16)
    frozen = 2 if experiment.system == "distilbert" else 4
    return replace(recipe, schedule=schedule, positive_repeats=4, alphas=(2.0,), frozen_layers=frozen)
