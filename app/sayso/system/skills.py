"""Reading folders of SKILL.md."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path

from sayso.core.errors import InvalidInput
from sayso.core.formats.markdown_files import passages, read_fields, split_front_matter
from sayso.core.recall.turns import MAX_SKILLS, Skill
from sayso.core.text import one_line, storable
from sayso.system.folders import Found, find_files

_MAX_DESCRIPTION_CHARS = 1_024  # As in the Agent Skills specification.


def read_skills(folders: Iterable[str | os.PathLike[str]]) -> tuple[list[Skill], list[str]]:
    """The skills by name, and what could not be read. Of two with one name, the first counts."""
    skills: dict[str, Skill] = {}
    problems: list[str] = []
    for folder in folders:
        root = os.path.abspath(os.path.expanduser(folder))
        for file in sorted(find_files(root, "skill.md".__eq__, problems, follow_links=True)):
            if len(skills) == MAX_SKILLS:
                problems.append(f"{root}: only the first {MAX_SKILLS} skills are read")
                break
            try:
                skill = _read(file)
            except InvalidInput as error:
                problems.append(str(error))
                continue
            if skill and (first := skills.setdefault(skill.name, skill)).path != skill.path:
                problems.append(f"{file.path}: {first.path} has the same name")
    return [skills[name] for name in sorted(skills)], problems


@functools.lru_cache(maxsize=2 * MAX_SKILLS)
def _read(file: Found) -> Skill | None:
    """None for a skill that only its person may call."""
    front_matter, body = split_front_matter(file.read())
    fields = read_fields(front_matter)
    if fields.get("disable-model-invocation", "").lower() == "true":
        return None
    name = one_line(fields.get("name", "")) or one_line(Path(file.path).parent.name)
    description = fields.get("description") or next(passages(body), "")
    if not (name and (description := one_line(description, _MAX_DESCRIPTION_CHARS))):
        raise InvalidInput(f"{file.path}: it needs a name and a description")
    return Skill(name=name, description=description, path=storable(file.path))
