"""Where Sayso keeps things."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import PlatformDirs

from sayso.core.errors import Unavailable


@dataclass(frozen=True)
class Paths:
    config: Path
    data: Path
    logs: Path
    home: Path | None = None  # Set when one folder holds everything.

    @classmethod
    def under(cls, home: Path) -> "Paths":
        return cls(config=home, data=home, logs=home / "logs", home=home)

    @classmethod
    def from_environment(cls) -> "Paths":
        if home := os.environ.get("SAYSO_HOME"):
            return cls.under(Path(home).expanduser().absolute())
        folders = PlatformDirs("sayso", appauthor=False)
        return cls(folders.user_config_path, folders.user_data_path, folders.user_log_path)

    def create(self) -> None:
        try:
            for folder in (self.config, self.data, self.logs):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Unavailable(f"cannot use the folder {error.filename}: {error.strerror}") from None

    @property
    def settings(self) -> Path:
        return self.config / "settings.toml"

    @property
    def database(self) -> Path:
        return self.data / "sayso.db"

    @property
    def copies(self) -> Path:
        return self.data / "copies"

    @property
    def models(self) -> Path:
        shared = os.environ.get("HF_HUB_CACHE")  # Hugging Face's own name for a cache to share.
        return Path(shared) if shared else self.data / "models"

    @property
    def programs(self) -> Path:
        return self.data / "bin"

    @property
    def socket(self) -> Path:
        return self.data / "hub.sock"

    @property
    def quit_marker(self) -> Path:
        return self.data / "hub.quit"

    # `hook.py` cannot afford to import this module, so it repeats the next three names.

    @property
    def unchecked_calls(self) -> Path:
        return self.data / "unchecked.log"

    @property
    def address(self) -> Path:
        return self.data / "hub.address"

    @property
    def agent_token(self) -> Path:
        return self.data / "agent.token"


def project_of(folder: Path) -> Path:
    """The git root that `folder` lies in, else the folder."""
    return next((up for up in (folder, *folder.parents) if os.path.exists(up / ".git")), folder)
