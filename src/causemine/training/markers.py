"""The marker lexicon with which MCDN divides raw text into segments."""

from causemine.datasets import Dataset
from causemine.runtime.views import words

CAUSAL = (
    "because; because of; since; as; so; so that; therefore; thus; hence; consequently; accordingly; thereby; "
    "as a result; as a result of; as a consequence; due to; owing to; thanks to; on account of; after; following; "
    "amid; in response to; why; reason; cause; causes; caused; causing; caused by; lead to; leads to; led to; "
    "leading to; result in; results in; resulted in; resulting in; result from; results from; resulted from; "
    "resulting from; result of; trigger; triggers; triggered; triggering; triggered by; driven by; drives; drove; "
    "reflecting; reflects; attributable to; attributed to; contribute to; contributes to; contributed to; "
    "stems from; arising from; induces; induced; produces; produced; generates; generated; creates; created; "
    "makes; made; making; allows; allowed; allowing; enables; enabled; forces; forced; forcing; prompted; "
    "prompting; sparked; helps; helped; prevents; prevented; reduces; reduced; increases; boosted; offset by; "
    "affects; affected; effect of; impact of"
)
# No modal verbs: a segment boundary inside "would have" cost 10 points of AUPRC on SemEval-2020's dev part.
COUNTERFACTUAL = "if; unless; without; wish; wishes; wished"


def marker_lexicon(dataset: Dataset) -> list[str]:
    """The markers of the training data, or a default list where it has none."""
    phrases = [example.marker_text for example in dataset.train if example.marker]
    phrases = phrases or (COUNTERFACTUAL if dataset.task == "counterfactual" else CAUSAL).split(";")
    return sorted({" ".join(words(phrase)) for phrase in phrases} - {""})
