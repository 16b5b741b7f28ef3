"""Labelled cases that share a catalogue: `"tools_from": "FILE"`, `"options_from": "FILE#KEY"`."""

from pathlib import Path
from typing import Any

from sayso.core.errors import InvalidInput
from sayso.core.formats.decoding import decode_text
from sayso.core.values import read_json

_SUFFIX = "_from"


class Catalogues:
    """The catalogues in one folder, each read once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[str, Any] = {}

    def inlined(self, entry: dict[str, Any]) -> dict[str, Any]:
        """The case with its catalogues' entries in place. Raises InvalidInput."""
        if not isinstance(entry.get("state"), dict):
            return entry
        state, inlined = dict(entry["state"]), dict(entry)
        for key, reference in (entry | entry["state"]).items():
            if key.endswith(_SUFFIX):
                name = key.removesuffix(_SUFFIX)
                holder = inlined if name == "options" else state
                holder[name] = _select(self._catalogue(str(reference)), holder.get(name))
        return inlined | {"state": state}

    def _catalogue(self, reference: str) -> Any:
        file, _, key = reference.partition("#")
        if file not in self._read:
            try:
                self._read[file] = read_json(decode_text((self._folder / file).read_bytes()))
            except (OSError, ValueError, InvalidInput) as error:
                raise InvalidInput(f"cannot read the catalogue {file}: {error}") from None
        catalogue = self._read[file]
        if key and not (isinstance(catalogue, dict) and key in catalogue):
            raise InvalidInput(f"the catalogue {file} has no key {key}")
        return catalogue[key] if key else catalogue


def _select(catalogue: Any, names: object) -> Any:
    """The entries that a case names, or all if it names none."""
    if not (isinstance(names, list) and isinstance(catalogue, list)):
        return catalogue
    by_name = {str(entry.get("name")): entry for entry in catalogue if isinstance(entry, dict)}
    if unknown := [name for name in names if str(name) not in by_name]:
        raise InvalidInput(f"its catalogue has no entry {unknown[0]}")
    return [by_name[str(name)] for name in names]
