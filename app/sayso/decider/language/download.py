"""The child process that fetches the model: `python -m ...download CACHE`."""

import io
import sys
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from huggingface_hub.utils.tqdm import tqdm

from sayso.decider.language.files import REPOSITORY, REVISION, SIZES
from sayso.decider.language.pipes import follow_parent, tell_parent


def fetch_file(name: str, cache: Path, done_before: int) -> None:
    class Progress(tqdm):
        """The client reports progress only to a progress bar."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO()})  # type: ignore[no-untyped-call]
            self.received = options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            self.received += n or 0
            tell_parent(done=done_before + min(int(self.received), SIZES[name]))

    def download(*, again: bool) -> Path:
        path = hf_hub_download(
            REPOSITORY,
            name,
            revision=REVISION,
            cache_dir=cache,
            token=False,
            force_download=again,
            tqdm_class=Progress,
        )
        return Path(path)

    # The client trusts whatever its cache holds, even a file that a full disk cut short.
    if download(again=False).stat().st_size != SIZES[name]:
        download(again=True)


def main(cache: Path) -> None:
    follow_parent()
    done = 0
    try:
        for name, size in SIZES.items():
            fetch_file(name, cache, done)
            done += size
    except Exception as error:
        cause = error.__cause__ or error
        tell_parent(error=str(cause).strip().partition("\n")[0] or type(cause).__name__)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
