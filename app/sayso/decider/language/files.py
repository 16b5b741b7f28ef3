"""Which models Sayso uses, and where their files are."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

TOKENIZER = "tokenizer.json"
_CONVERSION = 1  # Raise it when `conversion` writes another graph.


@dataclass(frozen=True, slots=True)
class Source:
    """A model on Hugging Face. It is pinned, since the trained parts fit these very weights."""

    repository: str
    revision: str
    weights: str
    sizes: Mapping[str, int]

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]


ENCODER = Source(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    "onnx/model_quantized.onnx",
    {TOKENIZER: 711_661, "onnx/model_quantized.onnx": 22_972_370},
)
RERANKER = Source(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "model.safetensors",
    {TOKENIZER: 711_396, "model.safetensors": 90_870_598},
)
SOURCES = {source.name: source for source in (ENCODER, RERANKER)}


@dataclass(frozen=True, slots=True)
class ModelFiles:
    graph: Path
    tokenizer: Path


def in_cache(cache: Path, source: Source = ENCODER) -> ModelFiles | None:
    """The files in a Hugging Face cache, if they are ready to run."""
    return runnable(published(source, None, cache), cache)


def published(source: Source, folder: Path | None, cache: Path) -> ModelFiles | None:
    """The files as their repository has them: in `folder`, or without one in the cache."""
    if folder:
        return _in_folder(folder / source.name, source) or _in_folder(folder, source)
    repository = cache / f"models--{source.repository.replace('/', '--')}"
    snapshot = repository / "snapshots" / source.revision
    whole = all(_size(snapshot / name) == size for name, size in source.sizes.items())
    return _in_folder(snapshot, source) if whole else None


def runnable(found: ModelFiles | None, cache: Path) -> ModelFiles | None:
    if found and _size(graph := graph_of(found.graph, cache)):
        return ModelFiles(graph, found.tokenizer)
    return None


def graph_of(weights: Path, cache: Path) -> Path:
    """Where the ONNX graph for these weights is, or will be once they are converted."""
    if weights.suffix == ".onnx":
        return weights
    identity = repr((_CONVERSION, weights.resolve(), _size(weights))).encode()
    return cache / "sayso-graphs" / f"{hashlib.sha256(identity).hexdigest()[:16]}.onnx"


def _in_folder(folder: Path, source: Source) -> ModelFiles | None:
    """The files in a copy of the repository, or side by side."""
    for weights in (folder / source.weights, folder / Path(source.weights).name):
        if _size(weights) and _size(folder / TOKENIZER):
            return ModelFiles(weights, folder / TOKENIZER)
    return None


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
