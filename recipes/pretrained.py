"""A Hugging Face BERT or RoBERTa encoder under the extractor's weight names, with new heads on it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedModel, logging

from causemine.records import SIGNS, STATUSES
from causemine.runtime.decoding import TAGS
from causemine.runtime.folder import TOKENIZER
from causemine.runtime.graphs import Weights
from causemine.runtime.tokens import Windower
from causemine.training.bundled.lessons import TASKS

MAX_TOKENS = 256
REACH = 16  # tokens further than this from the cue share one distance embedding
TAGGER_LAYERS = ("tagger", "tagger2")
WEIGHTS = "weights.safetensors"
BLOCK_NAMES = {
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


class Saved(NamedTuple):
    """A folder with an extractor's floating-point weights and its tokenizer: what one stage hands to the next."""

    folder: Path

    @classmethod
    def start(cls, name: str, folder: Path, seed: int, exits: Sequence[int] = ()) -> "Saved":
        logging.set_verbosity_error()
        body = AutoModel.from_pretrained(name, dtype="float32")
        weights = {**encoder_weights(body), **new_heads(body.config.hidden_size, exits, seed)}
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        return cls.write(folder, weights, tokenizer, body.config.num_attention_heads)

    @classmethod
    def write(cls, folder: Path, weights: Weights, tokenizer: Tokenizer, heads: int) -> "Saved":
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {name: np.ascontiguousarray(values) for name, values in weights.items()}
        save_file(arrays, folder / WEIGHTS, {"heads": str(heads)})
        tokenizer.save(str(folder / TOKENIZER), pretty=False)
        return cls(folder)

    def weights(self) -> Weights:
        return {
            name: values.astype(np.float32, copy=False) for name, values in load_file(self.folder / WEIGHTS).items()
        }

    def heads(self) -> int:
        """In a whole encoder layer."""
        with safe_open(self.folder / WEIGHTS, "numpy") as file:
            return int(file.metadata()["heads"])

    def windower(self) -> Windower:
        return Windower(self.folder / TOKENIZER, MAX_TOKENS)

    def with_weights(self, weights: Weights, folder: Path) -> "Saved":
        return self.write(folder, weights, Tokenizer.from_file(str(self.folder / TOKENIZER)), self.heads())


def encoder_weights(body: PreTrainedModel) -> Weights:
    given = {name: values.numpy() for name, values in body.state_dict().items()}
    first = body.config.pad_token_id + 1 if body.config.model_type == "roberta" else 0
    positions = given["embeddings.position_embeddings.weight"][first : first + MAX_TOKENS]
    weights = {
        "words.weight": given["embeddings.word_embeddings.weight"],
        "positions.weight": positions + given["embeddings.token_type_embeddings.weight"][0],
    }
    for part in ("weight", "bias"):
        weights[f"norm.{part}"] = given[f"embeddings.LayerNorm.{part}"]
        for layer in range(body.config.num_hidden_layers):
            source, target = f"encoder.layer.{layer}", f"layers.{layer}"
            projections = [given[f"{source}.attention.self.{name}.{part}"] for name in ("query", "key", "value")]
            weights[f"{target}.attention.{part}"] = np.concatenate(projections)
            for ours, theirs in BLOCK_NAMES.items():
                weights[f"{target}.{ours}.{part}"] = given[f"{source}.{theirs}.{part}"]
    return weights


def new_heads(width: int, exits: Sequence[int], seed: int) -> Weights:
    generator = np.random.default_rng(seed)
    shapes = {
        "sentence": (len(TASKS), 2 * width),
        "cue_start": (1, width),
        "cue_query": (width, width),
        "tags": (len(TAGS), width),
        "kinds": (len(STATUSES) + len(SIGNS), width),
        **{f"exits.{layers}": (len(TASKS) + 1, 2 * width) for layers in exits},
    }
    weights = {"distance.weight": generator.normal(0, 0.5, (2 * REACH + 1, width))}
    for layer in TAGGER_LAYERS:
        shapes |= {f"{layer}.attention": (3 * width, width), f"{layer}.mix": (width, width)}
        shapes |= {f"{layer}.expand": (2 * width, width), f"{layer}.contract": (width, 2 * width)}
        for norm in ("attention_norm", "output_norm"):
            weights |= {f"{layer}.{norm}.weight": np.ones(width), f"{layer}.{norm}.bias": np.zeros(width)}
    for name, shape in shapes.items():
        weights |= {f"{name}.weight": generator.normal(0, 0.02, shape), f"{name}.bias": np.zeros(shape[0])}
    weights["cue_start.bias"] -= 4  # few tokens start a cue
    return {name: values.astype(np.float32) for name, values in weights.items()}
