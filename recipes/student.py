"""Read the distilled student, a Hugging Face BERT encoder and its heads, under the extractor's weight names."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from causemine.runtime.graphs import Weights
from causemine.training.bundled.lessons import TASKS

MAX_TOKENS = 256  # the longest text that the student saw
ENCODER_NAMES = {
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}
HEAD_NAMES = {
    "tagger.mix": "tagger.self_attn.out_proj",
    "tagger.attention_norm": "tagger.norm1",
    "tagger.expand": "tagger.linear1",
    "tagger.contract": "tagger.linear2",
    "tagger.output_norm": "tagger.norm2",
    **{name: name for name in ("cue_start", "cue_query", "tags", "kinds")},
}


def read_student(folder: Path) -> Weights:
    """The student's AltLex head and Causal News output are left behind: the product has no use for them."""
    heads = load_file(folder / "heads.safetensors")
    weights = {**encoder_weights(load_file(folder / "model.safetensors")), "distance.weight": heads["distance.weight"]}
    for part in ("weight", "bias"):
        weights[f"sentence.{part}"] = heads[f"sentence.{part}"][: len(TASKS)]
        weights[f"tagger.attention.{part}"] = heads[f"tagger.self_attn.in_proj_{part}"]
        weights |= {f"{ours}.{part}": heads[f"{theirs}.{part}"] for ours, theirs in HEAD_NAMES.items()}
    return {name: values.astype(np.float32) for name, values in weights.items()}


def encoder_weights(bert: Weights) -> Weights:
    positions = bert["embeddings.position_embeddings.weight"][:MAX_TOKENS].astype(np.float32)
    weights = {
        "words.weight": bert["embeddings.word_embeddings.weight"],
        "positions.weight": positions + bert["embeddings.token_type_embeddings.weight"][0],
    }
    for part in ("weight", "bias"):
        weights[f"norm.{part}"] = bert[f"embeddings.LayerNorm.{part}"]
        for layer in range(sum(name.endswith(".intermediate.dense.bias") for name in bert)):
            source, target = f"encoder.layer.{layer}", f"layers.{layer}"
            projections = [bert[f"{source}.attention.self.{name}.{part}"] for name in ("query", "key", "value")]
            weights[f"{target}.attention.{part}"] = np.concatenate(projections)
            for ours, theirs in ENCODER_NAMES.items():
                weights[f"{target}.{ours}.{part}"] = bert[f"{source}.{theirs}.{part}"]
    return weights
