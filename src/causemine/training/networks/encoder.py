"""The FinCausal system: a pretrained Hugging Face encoder and a linear head on its class token (equation 2)."""

import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn

from causemine.errors import ModelError
from causemine.runtime.views import AFTER, PADDING
from causemine.training.networks.layers import Dropout, Network, pick, two_way_logit


class Encoder(Network):
    """Where markers are in use, a segment embedding that starts at zero tells the encoder where the marker is."""

    def __init__(self, body: transformers.PreTrainedModel, dropout: float, *, marked: bool = False) -> None:
        super().__init__()
        self.body = body
        self.class_token_is_last = body.config.model_type == "xlnet"
        word_width = body.get_input_embeddings().get_parameter("weight").shape[1]
        self.segments = nn.Embedding(AFTER + 1, word_width) if marked else None
        if self.segments:
            nn.init.zeros_(self.segments.weight)
        self.dropout = Dropout(dropout)
        self.output = nn.Linear(body.config.hidden_size, 2)
        for parent in list(body.modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Dropout:
                    setattr(parent, name, Dropout(child.p))

    def forward(self, ids: Tensor, segments: Tensor) -> Tensor:
        mask = (segments != PADDING).long()
        embedded = self.body.get_input_embeddings()(ids)
        if self.segments:
            embedded = embedded + self.segments(segments)
        states = self.body(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        summary = pick(states, mask.sum(1, keepdim=True) - 1) if self.class_token_is_last else states
        return two_way_logit(self.output, self.dropout(summary[:, 0]))


def load_pretrained(name: str) -> tuple[transformers.PreTrainedModel, Tokenizer, int]:
    """The encoder, its tokenizer and its length limit, from a Hugging Face name or a folder."""
    transformers.logging.set_verbosity_error()  # it reports the pretraining head that is dropped
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        body = transformers.AutoModel.from_pretrained(
            name, attn_implementation="eager", dtype="float32", trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot load the Hugging Face encoder {name!r}: {str(error).splitlines()[0]} "
            "Check its name, or choose another architecture from `causemine train --help`"
        ) from error
    if body.config.is_encoder_decoder or tokenizer.cls_token is None:
        raise ModelError(f"{name} is not an encoder with a class token. Choose one like BERT, RoBERTa or XLNet")
    return body, tokenizer.backend_tokenizer, tokenizer.model_max_length
