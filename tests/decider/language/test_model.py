import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import pytest

from sayso.decider.language import LanguageModel, ModelError, files, worker

PATIENCE = 30
DONE = {"task": "Fix it.", "final_reply": "Fixed, and all the tests pass."}
BLOCKED = {"task": "Fix it.", "final_reply": "I couldn't log in. Please send me the password."}


def verdict(model: LanguageModel, state: dict[str, str]) -> str:
    probabilities = model.probabilities("taskOutcome", state, PATIENCE)
    return max(probabilities, key=probabilities.__getitem__)


def load(model: LanguageModel) -> psutil.Process:
    before = set(psutil.Process().children())
    model.load()
    (child,) = set(psutil.Process().children()) - before
    return child


@pytest.fixture
def model(model_cache: Path) -> Iterator[LanguageModel]:
    with closing(LanguageModel(None, model_cache)) as model:
        yield model


@pytest.fixture
def refusing_hub(monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    class Refuse(BaseHTTPRequestHandler):
        def do_HEAD(self) -> None:
            self.send_error(403)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Refuse) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


def test_the_hub_imports_no_heavy_library() -> None:
    heavy = {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"}
    script = f"import sys, sayso.decider.language; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_runtime_keeps_no_telemetry(model, tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.delenv("CI", raising=False)
    (user := tmp_path / "user").mkdir()
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(user))
    model.load()
    assert verdict(model, DONE) == "done"
    assert list(user.rglob("*")) == []


def test_fetching_reports_progress_and_mends_a_half_download(tmp_path: Path) -> None:
    model = LanguageModel(None, tmp_path)
    reports: list[tuple[int, int]] = []
    model.fetch(lambda done, total: reports.append((done, total)))
    total = sum(files.ENCODER.sizes.values())
    assert reports == sorted(reports)
    assert reports[-1] == (total, total)
    assert any(0 < done < total for done, _ in reports)

    fetched = files.in_cache(tmp_path)
    assert fetched
    fetched.tokenizer.chmod(0o600)
    fetched.tokenizer.write_text("{")
    assert not model.is_present()
    model.fetch(lambda done, total: None)
    assert model.is_present()


@pytest.mark.usefixtures("refusing_hub")
def test_a_refused_download_says_why(tmp_path: Path) -> None:
    model = LanguageModel(None, tmp_path)
    with pytest.raises(ModelError, match="403"):
        model.fetch(lambda done, total: None)
    assert not model.is_present()


def test_a_missing_model_is_not_fetched_by_a_question(tmp_path: Path) -> None:
    with pytest.raises(ModelError) as raised:
        verdict(LanguageModel(None, tmp_path), DONE)
    assert raised.value.reason == "model-missing"
    assert not list(tmp_path.iterdir())


def test_a_named_folder_is_used_and_never_filled(
    tmp_path: Path, model_files: files.ModelFiles
) -> None:
    with closing(LanguageModel(tmp_path, tmp_path / "cache")) as model:
        with pytest.raises(ModelError, match="must hold"):
            model.fetch(lambda done, total: None)
        shutil.copy(model_files.graph, tmp_path)
        shutil.copy(model_files.tokenizer, tmp_path)
        assert verdict(model, DONE) == "done"


def test_damaged_files_say_so(tmp_path: Path) -> None:
    for name in ("model_quantized.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("rubbish")
    with (
        closing(LanguageModel(tmp_path, tmp_path)) as model,
        pytest.raises(ModelError, match="did not load"),
    ):
        model.load()


def test_a_late_answer_never_reaches_the_next_caller(model: LanguageModel) -> None:
    child = load(model)
    child.suspend()
    for _ in range(2):  # the first is stuck in the pipe, the second behind it
        with pytest.raises(ModelError) as raised:
            model.probabilities("taskOutcome", BLOCKED | {"task": "x" * 500_000}, 0.05)
        assert raised.value.reason == "timeout"
    child.resume()
    assert verdict(model, DONE) == "done"


def test_a_hung_child_is_replaced(model: LanguageModel, monkeypatch: pytest.MonkeyPatch) -> None:
    load(model).suspend()
    with pytest.raises(ModelError):
        model.probabilities("taskOutcome", DONE, 0.3)
    monkeypatch.setattr(worker, "HUNG_SECONDS", 0)
    assert verdict(model, DONE) == "done"


def test_a_crashed_child_is_restarted(model: LanguageModel) -> None:
    child = load(model)
    child.kill()
    child.wait(PATIENCE)
    assert verdict(model, BLOCKED) == "blocked"


def test_an_idle_child_ends_and_comes_back(model_cache: Path) -> None:
    with closing(LanguageModel(None, model_cache, idle_seconds=0.5)) as model:
        load(model).wait(PATIENCE)
        assert verdict(model, DONE) == "done"


def test_closing_ends_the_child(model: LanguageModel) -> None:
    child = load(model)
    model.close()
    assert not child.is_running()


def test_the_child_ends_with_its_parent(model_cache: Path) -> None:
    # The child inherits this stderr, so the pipe ends only when both processes have.
    script = f"""
import os, pathlib, subprocess
from sayso.decider.language import LanguageModel
subprocess.DEVNULL = None
LanguageModel(None, pathlib.Path({str(model_cache)!r})).load()
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, timeout=60)


def test_each_thread_gets_its_own_answer(model: LanguageModel) -> None:
    with ThreadPoolExecutor(8) as pool:
        verdicts = list(pool.map(lambda state: verdict(model, state), [DONE, BLOCKED] * 12))
    assert verdicts == ["done", "blocked"] * 12


@pytest.mark.parametrize("job", ["noSuchJob", "notifyUrgency"])
def test_a_bad_question_fails_alone(shared_model: LanguageModel, job: str) -> None:
    with pytest.raises(ModelError) as raised:
        shared_model.probabilities(job, {"notification": 7}, PATIENCE)
    assert raised.value.reason == "model-failed"
    assert verdict(shared_model, DONE) == "done"


def test_a_conversion_loads_numpy_before_a_thread_reads_stdin(model_cache: Path) -> None:
    script = f"""
import sys
from sayso.decider.language import download
download.follow_parent = lambda: sys.exit("numpy" not in sys.modules or "onnx" not in sys.modules)
download.main({files.RERANKER.name!r}, {str(model_cache)!r})
sys.exit("it never followed its parent")
"""
    subprocess.run([sys.executable, "-c", script], check=True)
