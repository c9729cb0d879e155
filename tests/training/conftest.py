import random
import re

import pytest
import torch

from causemine.datasets import Dataset, Example

THINGS = ["rain", "frost", "the strike", "a fault", "heavy traffic", "the delay", "low demand", "smoke", "a leak"]
LINKS = {True: ["caused", "led to"], False: ["and", "resembled"]}
ENDINGS = ["", " last year", " in the north of the town", " again"]
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
VOCABULARY = sorted(set(re.findall(r"\w+", " ".join(THINGS + LINKS[True] + LINKS[False] + ENDINGS))))


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def make_dataset():
    """Sentences whose label shows in the words that link two things."""

    def make(train=96, dev=24, test=24):
        generator = random.Random(0)
        examples = []
        for number in range(train + dev + test):
            label = number // 2 % 2 == 0
            (left, right), link = generator.sample(THINGS, 2), generator.choice(LINKS[label])
            text = f"{left} {link} {right}{generator.choice(ENDINGS)}."
            examples.append(Example(text, label, (len(left) + 1, len(left) + 1 + len(link)), str(number // 2)))
        return Dataset("made", "causal", examples[:train], examples[train : train + dev], examples[train + dev :])

    return make


@pytest.fixture(scope="session")
def dataset(make_dataset):
    return make_dataset()


@pytest.fixture(scope="session")
def glove(tmp_path_factory):
    """Small vectors in GloVe's format, for every word but "smoke"."""
    generator = random.Random(0)
    path = tmp_path_factory.mktemp("vectors") / "glove.txt"
    rows = ([word, *(f"{generator.gauss():.3f}" for _ in range(16))] for word in VOCABULARY if word != "smoke")
    path.write_text("".join(" ".join(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """Folders of tiny random Hugging Face encoders, by kind."""
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    vocabulary = {word: index for index, word in enumerate(SPECIAL + VOCABULARY)}
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    shared = {"vocab_size": len(vocabulary), "initializer_range": 0.2}
    configurations = {
        "bert": transformers.BertConfig(**shared, **sizes),
        "roberta": transformers.RobertaConfig(**shared, **sizes, max_position_embeddings=514),
        "distilbert": transformers.DistilBertConfig(**shared, dim=16, n_layers=2, n_heads=2, hidden_dim=32),
        "xlnet": transformers.XLNetConfig(**shared, d_model=16, n_layer=2, n_head=2, d_inner=32),
    }
    folders = {}
    for kind, configuration in configurations.items():
        tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        template = "$A [SEP] [CLS]" if kind == "xlnet" else "[CLS] $A [SEP]"
        tokenizer.post_processor = processors.TemplateProcessing(template, special_tokens=[("[CLS]", 2), ("[SEP]", 3)])
        folder = folders[kind] = str(tmp_path_factory.mktemp(kind))
        torch.manual_seed(0)
        transformers.AutoModel.from_config(configuration).save_pretrained(folder)
        fast = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, cls_token="[CLS]", model_max_length=512)
        fast.save_pretrained(folder)
    return folders
