"""Whether the decision model answers. It downloads nothing, and sends none of a bot's text."""

import asyncio
import os
from contextlib import closing
from pathlib import Path

from sayso.cli.checks.finding import Finding, fault, note, ok
from sayso.core.settings import ModelSettings
from sayso.core.verdicts import ModelStatus
from sayso.decider.backend import BackendFailure
from sayso.decider.decider import is_on
from sayso.decider.embedded import BuiltIn, model_for
from sayso.decider.jobs import JOBS
from sayso.decider.language import LanguageModel, ModelError
from sayso.decider.registry import Backends
from sayso.system.paths import Paths

_PART = "Model"
_SETTINGS = "Settings → Decision model"
_FETCH_CURE = (
    "`sayso` fetches it from huggingface.co as it starts; with no network, name a copy in "
    "decision_model.model_folder"
)


def model(paths: Paths, settings: ModelSettings, at_hub: ModelStatus | None) -> Finding:
    if os.environ.get("SAYSO_URL"):
        return _of_another_hub(at_hub)
    if not settings.enabled:
        return note(_PART, "off, so no risky call is held", cure=f"switch it on in {_SETTINGS}")
    if unknown := settings.jobs.keys() - JOBS.keys():
        cure = f"remove it from {paths.settings}; `sayso jobs` lists the real ones"
        return fault(_PART, f"the settings name a job {min(unknown)!r}", cure=cure)
    if settings.backend != "embedded":
        return asyncio.run(_hosted(paths, settings))
    if at_hub and at_hub.download_percent is not None:
        return note(_PART, f"{at_hub.download_percent}% downloaded", cure="wait a moment")
    return _embedded(paths, settings, at_hub.trouble if at_hub else None)


def _of_another_hub(status: ModelStatus | None) -> Finding:
    if status is None:
        cure = "to see how it stands, put an approver token in SAYSO_TOKEN"
        return note(_PART, "it runs in the hub at SAYSO_URL", cure=cure)
    if status.trouble:
        return fault(_PART, status.trouble, cure="run `sayso doctor` on the hub's machine")
    if not status.is_on:
        return note(_PART, "off, so no risky call is held", cure="switch it on at the hub")
    return ok(_PART, f"{status.backend}, in the hub at SAYSO_URL")


def _embedded(paths: Paths, settings: ModelSettings, trouble: str | None) -> Finding:
    folder = Path(settings.model_folder).expanduser() if settings.model_folder else None
    needed = {
        model_for(job).name: model_for(job)
        for job in JOBS.values()
        if is_on(job, settings) and not job.lies_dormant and job.name not in BuiltIn.jobs
    }
    for name, source in needed.items():
        with closing(LanguageModel(folder, paths.models, source)) as language:
            if missing := language.missing_packages():
                return note(_PART, missing, cure="install it beside Sayso, or use another backend")
            if not language.is_present() and folder:
                cure = "correct or remove decision_model.model_folder"
                return fault(_PART, f"{folder} does not hold {name}", cure=cure)
            if not language.is_present():
                report = fault if trouble else note
                return report(_PART, trouble or f"{name} is not here yet", cure=_FETCH_CURE)
            try:
                language.load()
            except ModelError as error:
                cure = f"delete {name} from {folder or paths.models}, and fetch it again"
                return fault(_PART, str(error), cure=cure)
    if trouble:
        return fault(_PART, trouble, cure=f"restart Sayso; the logs in {paths.logs} say more")
    return ok(_PART, f"embedded; {', '.join(needed)} loads" if needed else "embedded")


async def _hosted(paths: Paths, settings: ModelSettings) -> Finding:
    backends = Backends(paths, on_change=lambda: None)
    try:
        await (await backends.hosted(settings, settings.backend)).check_key()
    except BackendFailure as failure:
        cure = f"check its key and address in {_SETTINGS}, or choose the embedded model there"
        return fault(_PART, str(failure), cure=cure)
    finally:
        await backends.close()
    return ok(_PART, f"{settings.backend} answers")
