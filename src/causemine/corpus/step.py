"""causemine as a step in your own datatrove pipeline."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from os import PathLike

from causemine.corpus.settings import Settings
from causemine.errors import needs_extra
from causemine.records import Document

with needs_extra("corpus"):
    from datatrove.data import Document as PipelineDocument
    from datatrove.pipeline.base import PipelineStep


class CauseMiner(PipelineStep):
    """Puts each document's findings, as `extract`'s records, in its `metadata["causemine"]`.

    Documents with no finding are dropped unless `keep_empty` is set. A task, or the model "fast", implies `detect`.
    """

    type = "causemine"
    name = "CauseMiner"

    def __init__(
        self,
        model: str | PathLike[str] = "default",
        *,
        detect: bool = False,
        task: str | None = None,
        threshold: float | None = None,
        device: str = "cpu",
        keep_empty: bool = False,
    ) -> None:
        super().__init__()
        # With keep_all every document yields a record, which lets sentences be batched across documents.
        self.settings = Settings(str(model), detect, task, threshold, keep_all=True, device=device)
        self.keep_empty = keep_empty

    def run(self, data: Iterable[PipelineDocument], rank: int = 0, world_size: int = 1) -> Iterator[PipelineDocument]:
        documents = (
            Document(item.text, str(item.metadata.get("file_path", "")), str(item.id), {"origin": (number, item)})
            for number, item in enumerate(data)
        )
        for (_, item), group in groupby(self.settings.mine(documents), lambda each: each.metadata["origin"]):
            sentences = list(group)
            records = [sentence.to_dict() for sentence in sentences if sentence.has_finding]
            for record in records:
                del record["metadata"]
            self.stat_update("total", "forwarded" if records or self.keep_empty else "dropped")
            skipped = [f"skipped ({sentence.skipped})" for sentence in sentences if sentence.skipped]
            self.stat_update(*skipped)
            if len(sentences) > len(skipped):
                self.stat_update("sentences", value=len(sentences) - len(skipped))
                self.stat_update("findings", value=len(records))
            if records or self.keep_empty:
                item.metadata["causemine"] = records
                yield item
