"""From a model's name or folder to a running model."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from causemine.errors import ModelError
from causemine.runtime.folder import damaged, read_manifest
from causemine.runtime.model import Model
from causemine.runtime.session import find_provider

if TYPE_CHECKING:
    from causemine.runtime.extractor import Extractor

BUNDLED = Path(__file__).parent.parent / "models"
NAMES = ("default", "fast")


def find_folder(model: str | Path) -> Path:
    """A bundled model's name wins over a folder of that name, which "./default" still reaches."""
    if model in NAMES:
        return BUNDLED / model
    if not Path(model).exists():
        raise ModelError(f"there is no model folder {model}. Give a folder, or one of: {', '.join(NAMES)}")
    return Path(model)


def load_model(model: str | Path, device: str = "cpu") -> Model:
    """The gates were fitted to the bundled encoder, so no other model gets them."""
    find_provider(device)
    return load_gated(BUNDLED, device) if model == "default" else load_folder(find_folder(model), device)


def load_gated(folder: Path, device: str = "cpu") -> Model:
    """From a folder that holds the two bundled models."""
    from causemine.runtime.gate import Gated

    return Gated(load_folder(folder / "fast"), cast("Extractor", load_folder(folder / "default", device)))


def load_folder(folder: Path, device: str = "cpu") -> Model:
    manifest = read_manifest(folder)
    # Each kind brings its own libraries, and start-up time counts.
    try:
        if manifest.kind == "extractor":
            from causemine.runtime.extractor import Extractor

            return Extractor(folder, manifest, device)
        if manifest.kind == "screener":
            from causemine.runtime.screener import Screener

            return Screener(folder, manifest)
        from causemine.runtime.classifier import Classifier

        return Classifier(folder, manifest, device)
    except (KeyError, TypeError) as error:
        raise damaged(folder, f"its manifest lacks a valid setting ({error})") from error
