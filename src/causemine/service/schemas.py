"""The API's requests, and its responses as the OpenAPI description gives them."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from causemine.records import Relation


class ExtractRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    texts: list[str] = Field(examples=[["Sales fell because the port closed."]], fail_fast=True)
    keep_all: bool = Field(False, description="Also return sentences with no finding.")
    split: bool = Field(True, description="False scores each text whole, not sentence by sentence.")


class DetectRequest(ExtractRequest):
    task: str | None = Field(None, description="One of the tasks in /health. By default, the first.")


class Skipped(BaseModel):
    index: int
    reason: str


class Sentence(BaseModel):
    source: str
    document: str = Field(description="The text's index.")
    page: int | None
    heading: str | None
    start: int = Field(description="Offsets count code points in the text.")
    end: int
    text: str
    score: float | None
    causal: bool
    counterfactual: bool
    relations: list[Relation] | None = Field(None, description="Absent from /detect.")
    metadata: dict[str, Any]
    skipped: str | None = None


class Results(BaseModel):
    results: list[list[Sentence]] = Field(description="For each text, in order, its sentences.")
    skipped: list[Skipped] = Field(description="Texts that were not mined, such as those not in English.")


class Health(BaseModel):
    status: str
    tasks: list[str]


class Report(BaseModel):
    content: dict[str, Any] | None = Field(description="For the page to draw; null if no sentence could be read.")
    page: str | None = Field(description="The report as one offline HTML page.")
    sheet: str | None = Field(description="An XLSX workbook, in base64; null if `problems` says why there is none.")
    notes: list[str]
    problems: list[str] = Field(description="What could not be read, or was skipped.")


class Problem(BaseModel):
    detail: str
