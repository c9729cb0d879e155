"""The routes."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any

from anyio import CapacityLimiter
from fastapi import FastAPI, File, Form, HTTPException, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse

from causemine.errors import CausemineError
from causemine.miner import Miner
from causemine.records import Sentence
from causemine.report.page import asset, page
from causemine.service import schemas
from causemine.service.guard import LOOPBACK_NAMES, Guard
from causemine.service.limits import Limits
from causemine.service.uploads import make_report
from causemine.service.work import on_a_thread, while_wanted
from causemine.writers.jsonl import to_json

Method = Callable[..., Iterable[Sentence]]

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Problem, "description": description}
    for status, description in {
        400: "The body cannot be parsed",
        403: "Wrong Host or Origin",
        408: "The body came too slowly",
        413: "Too large",
        422: "The request is not valid",
        503: "Busy; try again",
    }.items()
}


def create_app(miner: Miner, *, limits: Limits | None = None, hosts: frozenset[str] | None = LOOPBACK_NAMES) -> FastAPI:
    """An ASGI application. `hosts` are the names that it answers to; None answers to any."""
    limits = limits or Limits()
    # FastAPI's own documentation pages load scripts from another site, so only the description is served.
    app = FastAPI(title="causemine", version="1", docs_url=None, redoc_url=None)
    app.add_middleware(Guard, limits=limits, hosts=hosts)
    running = CapacityLimiter(limits.running)
    home = page(
        "causemine",
        body=asset(__package__, "home.html"),
        script=asset(__package__, "home.js"),
        style=asset(__package__, "home.css"),
        connect="'self'",
    )

    async def answer(request: Request, work: Callable[[], dict[str, Any]]) -> Response:
        return await on_a_thread(lambda: _json(work()), request, running)

    async def mine(request: Request, method: Method, asked: schemas.ExtractRequest) -> Response:
        if len(asked.texts) > limits.texts:
            raise HTTPException(413, f"there are over {limits.texts:,} texts; send fewer at a time")
        return await answer(request, partial(_by_text, method, asked))

    @app.get("/", response_class=HTMLResponse, include_in_schema=False)
    async def index() -> str:
        return home

    @app.get("/health")
    async def health() -> schemas.Health:
        """Answers even while the queue is full."""
        return schemas.Health(status="ok", tasks=list(miner.tasks))

    @app.post("/extract", response_model=schemas.Results, responses=_REFUSALS)
    async def extract(request: Request, asked: schemas.ExtractRequest) -> Response:
        """Causal sentences, with their cues, causes and effects."""
        return await mine(request, miner.extract_many, asked)

    @app.post("/detect", response_model=schemas.Results, responses=_REFUSALS)
    async def detect(request: Request, asked: schemas.DetectRequest) -> Response:
        """Scores only."""
        return await mine(request, partial(miner.detect_many, task=asked.task), asked)

    @app.post("/report", response_model=schemas.Report, responses=_REFUSALS)
    async def report(
        request: Request,
        text: Annotated[str, Form()] = "",
        files: Annotated[list[UploadFile], File()] = [],  # noqa: B006  # FastAPI copies it
        text_column: Annotated[str, Form(description="A table's column of text, if it is not found.")] = "",
    ) -> Response:
        """A report and a sheet from pasted text and files: what the page calls."""
        if not text.strip() and not files:
            raise HTTPException(422, "send some text or at least one file")
        if len(files) > limits.upload_files:
            raise HTTPException(413, f"there are over {limits.upload_files} files; send fewer at a time")
        return await answer(request, partial(make_report, miner, limits, text, files, text_column or None))

    @app.exception_handler(CausemineError)
    async def explain(_: Request, error: CausemineError) -> Response:
        return _json({"detail": str(error)}, 422)

    @app.exception_handler(RequestValidationError)
    async def explain_invalid(_: Request, error: RequestValidationError) -> Response:
        # FastAPI's own answer echoes the input, which can be huge, or impossible to encode.
        first = error.errors()[0]
        return _json({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}; see /openapi.json"}, 422)

    return app


def _by_text(method: Method, asked: schemas.ExtractRequest) -> dict[str, Any]:
    results: list[list[dict[str, Any]]] = [[] for _ in asked.texts]
    skipped = []
    for sentence in while_wanted(method(asked.texts, keep_all=True, split=asked.split)):
        index = int(sentence.document)  # the miner names a bare text by its place in the stream
        if sentence.skipped:
            skipped.append({"index": index, "reason": sentence.skipped})
        if asked.keep_all or sentence.has_finding:
            results[index].append(sentence.to_dict())
    return {"results": results, "skipped": skipped}


def _json(content: dict[str, Any], status: int = 200) -> Response:
    return Response(to_json(content), status, media_type="application/json")
