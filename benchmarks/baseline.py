"""BERT-base as a sentence classifier, the peer that speeds are compared with. Its untrained head costs the same."""

import time
from collections.abc import Callable
from functools import cache

import numpy as np
import torch
from onnx import TensorProto
from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

from causemine.runtime.graphs import Graph
from causemine.runtime.session import open_session
from recipes.pretrained import MAX_TOKENS, encoder_weights

NAME = "google-bert/bert-base-uncased"
PAPER_BATCH = 32
INT8_BATCH = 8  # the quickest of 1, 8 and 32


@cache
def bert() -> torch.nn.Module:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return AutoModelForSequenceClassification.from_pretrained(NAME).eval()


@cache
def int8_graph(layers: int) -> bytes:
    """Built by causemine's own graph code, so the peer has every fusion and kernel that causemine has."""
    weights = {name: values.numpy() for name, values in bert().state_dict().items()}
    graph = Graph(
        {**weights, **encoder_weights(bert().base_model)},
        True,
        "mask",
    )
    states = graph.layers(graph.embedding("ids"), range(layers))
    first = graph.node("Gather", states, graph.constant(0), axis=1)
    logits = graph.linear(graph.node("Tanh", graph.dense(first, "bert.pooler.dense")), "classifier")
    shape: list[int | str] = ["batch", "tokens"]
    return graph.finish({"ids": (TensorProto.INT64, shape), "mask": (TensorProto.INT32, shape)}, {"logits": logits})


def pytorch_rate(sentences: list[str], threads: int) -> float:
    """Sentences a second as the papers run it: float32, in batches as the sentences come."""
    torch.set_num_threads(threads)
    with torch.inference_mode():
        return rate(sentences, PAPER_BATCH, lambda ids, mask: bert()(torch.tensor(ids), torch.tensor(mask)))


def int8_rate(sentences: list[str], threads: int, layers: int = 12) -> float:
    """Sentences a second for the baseline: int8 with fused attention on ONNX Runtime, sorted by length.

    With 6 layers it has DistilBERT's shape.
    """
    session = open_session(int8_graph(layers), threads=threads)
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    ordered = sorted(sentences, key=lambda text: len(tokenizer.tokenize(text)))
    return rate(ordered, INT8_BATCH, lambda ids, mask: session.run(None, {"ids": ids, "mask": mask.astype(np.int32)}))


def rate(sentences: list[str], batch_size: int, classify: Callable[[np.ndarray, np.ndarray], object]) -> float:
    tokenizer = AutoTokenizer.from_pretrained(NAME)

    def run(texts: list[str]) -> None:
        encoded = tokenizer(texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="np")
        classify(encoded["input_ids"], encoded["attention_mask"])

    run(sentences[:2])
    began = time.perf_counter()
    for start in range(0, len(sentences), batch_size):
        run(sentences[start : start + batch_size])
    return len(sentences) / (time.perf_counter() - began)
