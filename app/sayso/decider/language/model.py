"""A language model as the hub sees it."""

import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path

from sayso.decider.language import files
from sayso.decider.language.errors import ModelError
from sayso.decider.language.pipes import decode, spawn
from sayso.decider.language.worker import HUNG_SECONDS, ChildEnded, Worker

_PACKAGES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")


class LanguageModel:
    """Answers jobs from a child process that starts on demand and ends when idle.

    The model's files are in `folder`, or else are fetched into `cache`, which is laid out as a
    Hugging Face cache and may be the standard one. Every method blocks, is thread-safe and
    fails with `ModelError`.
    """

    def __init__(
        self,
        folder: Path | None,
        cache: Path,
        source: files.Source = files.ENCODER,
        *,
        idle_seconds: float = 120,
    ) -> None:
        self._source = source
        self._folder = folder
        self._cache = cache
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        self._fetch_lock = threading.Lock()
        self._worker: Worker | None = None
        self._download: subprocess.Popen[bytes] | None = None

    def missing_packages(self) -> str | None:
        """A sentence that names what the model needs and this install lacks, if anything."""
        needed = _PACKAGES if self._source.weights.endswith(".onnx") else (*_PACKAGES, "onnx")
        if not (missing := [name for name in needed if find_spec(name) is None]):
            return None
        return (
            f"The language model needs {' and '.join(missing)}, which this install lacks. "
            "The risk and loop checks work without it."
        )

    def is_present(self) -> bool:
        """Whether the files are on disk. Uses no network."""
        return self._files() is not None

    def fetch(self, progress: Callable[[int, int], None]) -> None:
        """Download and convert what is missing, reporting the bytes done and the total."""
        total = sum(self._source.sizes.values())
        with self._fetch_lock:
            if not self.is_present():
                if self._folder and not self._published():
                    raise self._missing()
                self._run_download(lambda done: progress(done, total))
        progress(total, total)

    def load(self) -> None:
        """Start the child and wait until it is ready."""
        self._ask(None, {}, HUNG_SECONDS)

    def probabilities(
        self, job: str, state: Mapping[str, object], timeout: float
    ) -> dict[str, float]:
        """The probability of each of the job's options, within `timeout` seconds."""
        return self._ask(job, state, timeout)

    def close(self) -> None:
        """End the child and any download. A later call starts afresh."""
        with self._lock:
            worker, self._worker = self._worker, None
        if download := self._download:
            download.kill()
        if worker:
            worker.kill()
            worker.join()

    def _files(self) -> files.ModelFiles | None:
        return files.runnable(self._published(), self._cache)

    def _published(self) -> files.ModelFiles | None:
        return files.published(self._source, self._folder, self._cache)

    def _missing(self) -> ModelError:
        if self._folder and not self._published():
            needed = f"{self._source.weights} and {files.TOKENIZER} from {self._source.repository}"
            return ModelError("model-missing", f"{self._folder} must hold {needed}.")
        return ModelError("model-missing", "The model is not ready yet.")

    def _run_download(self, progress: Callable[[int], None]) -> None:
        progress(0)
        cause = "the download was cut short"
        with spawn(
            "download", self._source.name, str(self._cache), str(self._folder or "")
        ) as download:
            assert download.stdout
            self._download = download
            try:
                for message in decode(download.stdout):
                    cause = message.get("error", cause)
                    if "done" in message:
                        progress(message["done"])
            finally:
                self._download = None
                download.kill()
        if not self.is_present():
            problem = f"Could not fetch {self._source.repository}: {cause}"
            raise ModelError("model-missing", problem)

    def _ask(
        self, job: str | None, state: Mapping[str, object], timeout: float
    ) -> dict[str, float]:
        deadline = time.monotonic() + timeout
        try:
            return self._ask_once(job, state, deadline)
        except ChildEnded:
            return self._ask_once(job, state, deadline)

    def _ask_once(
        self, job: str | None, state: Mapping[str, object], deadline: float
    ) -> dict[str, float]:
        answer = self._running_worker().ask(job, state)
        try:
            return answer.result(deadline - time.monotonic())
        except TimeoutError:
            # The child lives on: one that was still loading will be ready for the next call.
            answer.cancel()
            raise ModelError("timeout", "The model did not answer in time.") from None

    def _running_worker(self) -> Worker:
        with self._lock:
            if self._worker and self._worker.is_usable:
                return self._worker
            if self._worker:
                self._worker.kill()
            if missing := self.missing_packages():
                raise ModelError("model-missing", missing)
            found = self._files()
            if found is None:
                raise self._missing()
            self._worker = Worker(self._source, found, self._idle_seconds)
            return self._worker
