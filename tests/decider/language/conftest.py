from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest
from huggingface_hub import constants

from sayso.decider.language import LanguageModel, files


@pytest.fixture(scope="session")
def model_cache() -> Path:
    """The standard Hugging Face cache, with the real model in it."""
    cache = Path(constants.HF_HUB_CACHE)
    LanguageModel(None, cache).fetch(lambda done, total: None)
    return cache


@pytest.fixture(scope="session")
def model_files(model_cache: Path) -> files.ModelFiles:
    found = files.in_cache(model_cache)
    assert found
    return found


@pytest.fixture(scope="module")
def shared_model(model_cache: Path) -> Iterator[LanguageModel]:
    with closing(LanguageModel(None, model_cache)) as model:
        yield model
