"""Reading `agent-browser snapshot`: a page's controls, by role, label, state and section."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from sayso.core.text import one_line

_LINE = re.compile(
    r'(?P<indent> *)- (?P<role>[\w-]+)(?: (?P<name>"(?:[^"\\]|\\.)*"))?(?: \[(?P<marks>[^]]*)\])?'
    r"(?P<hint> \w+ \[[^]]*\])?(?:: (?P<value>.*))?"
)
_CONTROL_ROLES = """
button link checkbox radio switch tab textbox searchbox combobox listbox option slider spinbutton
menuitem menuitemcheckbox menuitemradio treeitem DisclosureTriangle
"""
_CONTROLS = frozenset(_CONTROL_ROLES.split())
_CELLS = ("cell", "gridcell", "rowheader", "columnheader", "LayoutTableCell")
_ROWS = ("row", "listitem", "article", "LayoutTableRow")
_WRAPPERS = ("generic", "link", "paragraph", "sectionheader")  # A heading reaches out of these.
_MAX_PART_CHARS = 80
_DEEPEST = 100


@dataclass(frozen=True)
class Control:
    role: str
    label: str
    state: str
    value: str
    sections: tuple[str, ...]  # From the outermost in.
    dropdown: str | None  # The ref of the <select> whose option it is.

    def __str__(self) -> str:
        text = f'{self.role} "{one_line(self.label, 2 * _MAX_PART_CHARS)}"'
        text += f" ({self.state})" if self.state else ""
        text += f', value "{_short(self.value)}"' if self.value else ""
        sections = [each for each in dict.fromkeys(self.sections) if each and each != self.label]
        return text + (f', in "{" / ".join(map(_short, sections[-2:]))}"' if sections else "")


@dataclass
class _Node:
    role: str = ""
    name: str = ""
    ref: str | None = None
    marks: tuple[str, ...] = ()
    value: str = ""
    is_control: bool = False
    children: list["_Node"] = field(default_factory=list)

    def texts(self) -> Iterator[str]:
        """What it reads as, but for its buttons and the lists within it."""
        for child in self.children:
            if child.role in ("StaticText", "link", "heading") and child.name:
                yield child.name.strip()
            elif child.role in _CELLS and not child.children:
                yield child.name
            elif not child.is_control and child.role not in _ROWS:
                yield from child.texts()


def read_controls(snapshot: str, refs: Mapping[str, Mapping[str, str]]) -> dict[str, Control]:
    """By ref, in the page's order. `refs` gives the true role and name of each."""
    reader = _Reader()
    reader.read(_tree(snapshot, refs), (), None)
    # Twins that no section tells apart may still follow different text.
    counts = Counter(reader.controls.values())
    return {
        ref: replace(each, sections=(*each.sections, reader.text_before[ref]))
        if counts[each] > 1
        else each
        for ref, each in reader.controls.items()
    }


class _Reader:
    def __init__(self) -> None:
        self.controls: dict[str, Control] = {}
        self.text_before: dict[str, str] = {}
        self._text, self._is_after_control = "", False

    def read(self, parent: _Node, sections: tuple[str, ...], dropdown: str | None) -> str:
        """Returns the last heading within it."""
        heading = ""
        for node in parent.children:
            here = (*sections, heading)
            if node.role == "StaticText" and not parent.is_control:
                self._text = f"{'' if self._is_after_control else self._text} {node.name}".strip()
                self._is_after_control = False
            elif node.role == "heading":
                heading, self._text = "" if "level=1" in node.marks else node.name, ""
                here = sections
            if node.is_control and node.ref:
                label = node.name or " ".join(node.texts())
                state = ", ".join(mark for mark in node.marks if not mark.startswith("level="))
                control = Control(node.role, label, state, node.value, here, dropdown)
                self.controls.setdefault(node.ref, control)
                self.text_before[node.ref], self._is_after_control = self._text, True
            within = parent.ref if node.role == "MenuListPopup" else dropdown
            found = self.read(node, (*here, _title(node)), within)
            heading = found if found and node.role in _WRAPPERS else heading
        return heading


def _title(node: _Node) -> str:
    if node.role in _CELLS:  # A cell is named after what it holds.
        return ""
    if node.role in _ROWS and not node.name:
        has_heading = any(child.role == "heading" for child in node.children)
        return "" if has_heading else " ".join(node.texts()).strip()
    return node.name


def _tree(snapshot: str, refs: Mapping[str, Mapping[str, str]]) -> _Node:
    ancestors = [(-1, root := _Node())]
    for line in snapshot.split("\n"):
        if (found := _LINE.fullmatch(line)) and (node := _node(found, refs)):
            while ancestors[-1][0] >= len(found["indent"]):
                ancestors.pop()
            ancestors[-1][1].children.append(node)
            if len(ancestors) < _DEEPEST:
                ancestors.append((len(found["indent"]), node))
    return root


def _node(line: re.Match[str], refs: Mapping[str, Mapping[str, str]]) -> _Node | None:
    """None for a line of a text area's value, which is printed raw and can look like a node."""
    try:
        name = json.loads(line["name"] or '""', strict=False)
    except ValueError:
        return None
    role, marks = line["role"], line["marks"].split(", ") if line["marks"] else []
    ref = next((mark.removeprefix("ref=") for mark in marks if mark.startswith("ref=")), None)
    if ref:
        if (known := refs.get(ref)) is None or known["role"] != role:
            return None
        name = known["name"] or name
    others = tuple(mark for mark in marks if not mark.startswith("ref="))
    is_control = role in _CONTROLS or bool(line["hint"])
    return _Node(role, name, ref, others, line["value"] or "", is_control)


def _short(text: str) -> str:
    return one_line(text, _MAX_PART_CHARS)
