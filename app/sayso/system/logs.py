"""Each process's log file. Logs hold neither secrets nor what bots and people wrote."""

import logging
from logging.handlers import RotatingFileHandler

from sayso.system.paths import Paths


def start_logging(paths: Paths, process: str) -> None:
    """Log to the process's file, and warnings to standard error as well."""
    file = RotatingFileHandler(
        paths.logs / f"{process}.log", maxBytes=2**20, backupCount=2, encoding="utf-8"
    )
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    logging.basicConfig(
        level=logging.WARNING, format="sayso: %(message)s", handlers=[file, terminal]
    )
    logging.getLogger("sayso").setLevel(logging.INFO)
