"""Builds `sayso-client` from Sayso's source, with Sayso's version and version ranges."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement

HERE = Path(__file__).parent
ROOT = HERE / "source" if (HERE / "source").is_dir() else HERE.parents[1]  # In a source archive.

PACKAGES = ("agents", "cli", "client", "core", "mcp", "system")
DEPENDENCIES = (
    *("chardet", "cryptography", "httpx", "keyring", "markdown-it-py", "platformdirs"),
    *("pydantic", "pyyaml", "tomlkit", "typer"),
)
MCP_DEPENDENCIES = ("filelock", "mcp")
ADAPTER_EXTRAS = ("claude-agent-sdk", "langchain", "openai-agents", "pydantic-ai")


class Metadata(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        full = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]

        def requirements(names: tuple[str, ...]) -> list[str]:
            return [line for line in full["dependencies"] if Requirement(line).name in names]

        for field in ("version", "license", "requires-python", "scripts"):
            metadata[field] = full[field]
        metadata["dependencies"] = requirements(DEPENDENCIES)
        extras = {name: full["optional-dependencies"][name] for name in ADAPTER_EXTRAS}
        metadata["optional-dependencies"] = extras | {"mcp": requirements(MCP_DEPENDENCIES)}


class Files(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        source, files = ROOT / "app" / "sayso", build_data["force_include"]
        is_wheel = self.target_name == "wheel"
        target = "sayso_client/sayso" if is_wheel else "source/app/sayso"
        for path in source.iterdir():
            if path.is_file() or path.name in PACKAGES:
                files[str(path)] = f"{target}/{path.name}"
        files[str(ROOT / "LICENSE")] = "sayso_client/LICENSE" if is_wheel else "source/LICENSE"
        if not is_wheel:
            files[str(ROOT / "pyproject.toml")] = "source/pyproject.toml"
