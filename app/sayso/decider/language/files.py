"""Which model Sayso uses, and where its files are."""

from dataclasses import dataclass
from pathlib import Path

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# The trained parts fit these very weights.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
GRAPH = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
SIZES = {TOKENIZER: 711_661, GRAPH: 22_972_370}


@dataclass(frozen=True, slots=True)
class ModelFiles:
    graph: Path
    tokenizer: Path


def in_folder(folder: Path) -> ModelFiles | None:
    """The files in a copy of the repository, or side by side in one folder."""
    for graph in (folder / GRAPH, folder / Path(GRAPH).name):
        if _size(graph) and _size(folder / TOKENIZER):
            return ModelFiles(graph, folder / TOKENIZER)
    return None


def in_cache(cache: Path) -> ModelFiles | None:
    """The files in a Hugging Face cache, if all are whole."""
    snapshot = cache / f"models--{REPOSITORY.replace('/', '--')}" / "snapshots" / REVISION
    whole = all(_size(snapshot / name) == size for name, size in SIZES.items())
    return in_folder(snapshot) if whole else None


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
