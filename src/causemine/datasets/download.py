"""Benchmark files: downloaded once from a pinned commit of their own repository, and checked by hash."""

import csv
import http.client
import os
import shutil
import urllib.request
from pathlib import Path

from causemine.errors import DataError
from causemine.files import replacing
from causemine.runtime.folder import file_hash

HOST = "https://raw.githubusercontent.com"
SOURCES = Path(__file__).with_name("sources.tsv")
TIMEOUT_SECONDS = 60


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "causemine"


def data_folder() -> Path:
    """Laid out as OWNER/REPOSITORY/path."""
    return Path(os.environ.get("CAUSEMINE_DATA") or cache_folder() / "data")


def fetch(name: str) -> Path:
    """The local copy of the file in sources.tsv that has this name."""
    with SOURCES.open(encoding="utf-8") as file:
        [source] = (row for row in csv.DictReader(file, delimiter="\t") if Path(row["path"]).name == name)
    path = data_folder() / source["repository"] / source["path"]
    if not path.is_file():
        _download(f"{HOST}/{source['repository']}/{source['commit']}/{source['path']}", path, source["sha256"])
    elif file_hash(path) != source["sha256"]:
        raise DataError(f"{path} is not the published file: its hash differs. Delete it, and it is downloaded again")
    return path


def _download(url: str, path: Path, sha256: str) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        try:
            with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
                shutil.copyfileobj(response, file)
        except (OSError, http.client.HTTPException) as error:
            raise DataError(f"cannot download {url} ({error}). Try again, or save it yourself as {path}") from error
        file.flush()
        if file_hash(draft) != sha256:
            raise DataError(f"{url} did not give the published file: its hash differs. Try again")
