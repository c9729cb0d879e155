"""Gather the texts that students learn from: real ones, and more made from them. They need no labels."""

import argparse
import html
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import orjson
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from causemine.runtime.tokens import Windower
from causemine.training.bundled.network import padded
from causemine.training.loop import on_device, training_device
from recipes.material import Material, text_id
from recipes.tokens import Tokens

REWORDER = "distilbert/distilroberta-base"
LONGEST = 1000  # characters
REWORDED, SPLICED = 250_000, 120_000
# How much more often a text is drawn for each task that it is a positive of: the rare ones need more variety.
DRAWS = {"causal": 2, "fincausal": 2, "counterfactual": 12}
LABELLED_DRAWS = {"causal": 2, "fincausal": 3, "counterfactual": 7}
MASKED_SHARE = 0.2
OLD_WORD_COST = 3.0  # off its logit, so that a word stays only where little else fits
CANDIDATES = 20
BATCH_TOKENS = 32_000
JOINT = re.compile(r" (?:and|but|as|which|that|because|by|to|from|in|of|with|after|if|would|could|had|was|is) |, ")


def lexicon_examples(corpora: Path) -> list[str]:
    """The example sentences of FrameNet and WordNet, from NLTK's `corpora`. They hold the verbs that news lacks."""
    found = []
    for path in sorted(corpora.glob("framenet_v17/lu/*.xml")):
        found += map(html.unescape, re.findall(r"<text>([^<]+)", path.read_text(encoding="utf-8")))
    for path in sorted(corpora.glob("wordnet/data.*")):
        examples = re.findall(r'; "([^"\n]+)"', path.read_text(encoding="utf-8"))
        found += [f"{text[0].upper()}{text[1:]}." for text in examples]
    joined = (re.sub(r" (?=[,.;:!?)]|'s\b|n't\b)|(?<=\() ", "", text.strip()).replace("` ", '"') for text in found)
    return [text for text in dict.fromkeys(joined) if text.count(" ") >= 2]


def draws(material: Material) -> dict[str, float]:
    weights = defaultdict(float)
    for row in material.pool:
        weights[row["text"]] += 1 + sum(more * row[task] for task, more in DRAWS.items())
    for task, share in LABELLED_DRAWS.items():
        for lesson in material.train(task):
            weights[lesson.text] += share * (1 + DRAWS[task] * lesson.targets[task])
    spare = set(material.spare())
    return {text: weight for text, weight in weights.items() if text not in spare and len(text) <= LONGEST}


def spliced(texts: Sequence[str], generator: random.Random) -> Iterator[str]:
    """Each text up to a small word, then an earlier text on from the same word: new structures from real parts."""
    endings: dict[str, str] = {}
    for text in texts:
        if joints := list(JOINT.finditer(text)):
            joint = generator.choice(joints)
            if joint[0] in endings:
                yield text[: joint.start()] + endings[joint[0]]
            endings[joint[0]] = text[joint.start() :]


@torch.no_grad()
def reworded(texts: Sequence[str], encoder: str, scratch: Path) -> Iterator[str]:
    """Each text with some of its words replaced by a masked language model's other choices."""
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModelForMaskedLM.from_pretrained(encoder, dtype="bfloat16").to(training_device()).eval()
    plain = tokenizer.backend_tokenizer
    plain.save(str(scratch))
    tokens = Tokens.of(texts, Windower(scratch, 512))
    scratch.unlink()
    after_a = plain.decode_batch([[plain.token_to_id("a"), piece] for piece in range(model.config.vocab_size)])
    is_word = on_device([bool(re.fullmatch(r"a [A-Za-z]{2,}", text)) for text in after_a])
    continues = on_device([bool(re.match(r"a[\w']", text)) for text in after_a])
    for rows in tokens.batches(BATCH_TOKENS):
        ids = padded(tokens.id_rows(rows), tokenizer.pad_token_id)
        chosen = is_word[ids] & ~continues[ids.roll(-1, 1)] & (torch.rand(ids.shape, device=ids.device) < MASKED_SHARE)
        hidden = ids.masked_fill(chosen, tokenizer.mask_token_id)
        logits = model(hidden, ids != tokenizer.pad_token_id).logits[chosen].masked_fill_(~is_word, -np.inf)
        logits[torch.arange(len(logits)), ids[chosen]] -= OLD_WORD_COST
        best = logits.topk(CANDIDATES)
        ids[chosen] = best.indices.gather(1, best.values.float().softmax(1).multinomial(1))[:, 0]
        yield from plain.decode_batch(ids.tolist())


def gather(material: Material, more: list[str], output: Path, encoder: str, share: float = 1.0) -> None:
    """`share` scales the number of made texts."""
    generator, weights = random.Random(0), draws(material)
    torch.manual_seed(0)
    real, odds = list(weights), list(accumulate(weights.values()))
    labelled = [lesson.text for task in LABELLED_DRAWS for lesson in material.train(task) if lesson.text in weights]
    made = [
        *reworded(generator.choices(real, cum_weights=odds, k=int(share * REWORDED)), encoder, output),
        *spliced(generator.choices(real, cum_weights=odds, k=int(share * SPLICED)), generator),
    ]
    texts = [*real, *labelled, *more, *made]
    output.write_bytes(
        orjson.dumps([text for text in texts if len(text) <= LONGEST and text_id(text) not in material.held_out])
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("corpora", type=Path, help="NLTK's folder with framenet_v17 and wordnet, unzipped")
    parser.add_argument("output", type=Path, help="a .json file")
    options = parser.parse_args()
    gather(Material(options.material), lexicon_examples(options.corpora), options.output, REWORDER)
