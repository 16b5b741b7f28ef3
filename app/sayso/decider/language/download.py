"""The child process that gets a model ready: `python -m ...download MODEL CACHE [FOLDER]`."""

import importlib
import io
import sys
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from huggingface_hub.utils.tqdm import tqdm

from sayso.decider.language.files import SOURCES, Source, graph_of, published
from sayso.decider.language.pipes import follow_parent, tell_parent


def fetch_file(source: Source, name: str, cache: Path, done_before: int) -> None:
    class Progress(tqdm):
        """The client reports progress only to a progress bar."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO()})  # type: ignore[no-untyped-call]
            self.received = options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            self.received += n or 0
            tell_parent(done=done_before + min(int(self.received), source.sizes[name]))

    def download(*, again: bool) -> Path:
        path = hf_hub_download(
            source.repository,
            name,
            revision=source.revision,
            cache_dir=cache,
            token=False,
            force_download=again,
            tqdm_class=Progress,
        )
        return Path(path)

    # The client trusts whatever its cache holds, even a file that a full disk cut short.
    if download(again=False).stat().st_size != source.sizes[name]:
        download(again=True)


def get_ready(source: Source, cache: Path, folder: Path | None) -> None:
    if not published(source, folder, cache):
        done = 0
        for name, size in source.sizes.items():
            fetch_file(source, name, cache, done)
            done += size
    found = published(source, folder, cache)
    if found and (graph := graph_of(found.graph, cache)) != found.graph:
        from sayso.decider.language.conversion import convert

        convert(found.graph, graph)


def main(model: str, cache: str, folder: str = "") -> None:
    try:
        # WORKAROUND: on Windows, importing numpy hangs while another thread reads stdin.
        # https://github.com/numpy/numpy/issues/24290
        if not SOURCES[model].weights.endswith(".onnx"):
            importlib.import_module("sayso.decider.language.conversion")
        follow_parent()
        get_ready(SOURCES[model], Path(cache), Path(folder) if folder else None)
    except Exception as error:
        cause = error.__cause__ or error
        tell_parent(error=str(cause).strip().partition("\n")[0] or type(cause).__name__)


if __name__ == "__main__":
    main(*sys.argv[1:])
