"""One field for each type of question."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QButtonGroup,
    QCheckBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QWidget,
)

from sayso.core.questions import Option, Question
from sayso.core.text import one_line, reveal, storable
from sayso.desktop.panels import Card
from sayso.desktop.widgets import Label, Paragraph, column, literal, named, row

MAX_NUMBERED_OPTIONS = 9

# What fits on one line in the smallest window.
_MAX_LABEL_PIXELS = 300
_MAX_LEVELS_PIXELS = 380
_LEVEL_PADDING = 32
_INDENT = 24


class Field(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.numbered: list[QAbstractButton] = []  # What the number keys press.

    def values(self) -> list[str]:
        raise NotImplementedError

    def restore(self, values: Sequence[str]) -> None:
        raise NotImplementedError


class ChoiceField(Field):
    """Nothing is chosen to begin with: a default would be the bot's answer, not the person's."""

    def __init__(self, question: Question) -> None:
        super().__init__()
        self._kind = QCheckBox if question.multiple else QRadioButton
        self._group = QButtonGroup(self, exclusive=not question.multiple)
        self._group.buttonToggled.connect(self.changed)
        self._card = Card(padding=8)
        self.setLayout(column(self._card))
        self.buttons = {option.value: self._add_option(option) for option in question.options}
        self.other = named("Other", QLineEdit(placeholderText="Your own answer"))
        self._other_button = self._button("Other")
        if question.other:
            self.other.textChanged.connect(self._on_other_typed)
            self._card.add_row(row(self._other_button, self.other))

    def values(self) -> list[str]:
        chosen = [value for value, button in self.buttons.items() if button.isChecked()]
        own = storable(self.other.text().strip())
        return chosen + [own] * (self._other_button.isChecked() and own not in chosen)

    def restore(self, values: Sequence[str]) -> None:
        for value in values:
            if value not in self.buttons:
                self.other.setText(value)
            self.buttons.get(value, self._other_button).setChecked(True)

    def _button(self, label: str) -> QAbstractButton:
        button = self._kind(literal(label))
        self._group.addButton(button)
        return button

    def _add_option(self, option: Option) -> QAbstractButton:
        label = reveal(option.shown)
        if "\n" in label or _width_of(label) > _MAX_LABEL_PIXELS:
            button = named(one_line(label), self._button(""))
            button.setFixedWidth(_INDENT)
            line = row(button, _WrappedLabel(label, button), spacing=0)
            line.setAlignment(button, Qt.AlignmentFlag.AlignTop)
        else:
            line = row(button := self._button(label))
        line.setStretch(line.count() - 1, 1)
        lines = column(line, spacing=2)
        if len(self.numbered) < MAX_NUMBERED_OPTIONS:
            self.numbered.append(button)
            (number := Label(str(len(self.numbered)), "muted")).setContentsMargins(8, 0, 0, 0)
            number.setMinimumHeight(button.sizeHint().height())
            line.addWidget(number, alignment=Qt.AlignmentFlag.AlignTop)
        if note := reveal(option.starts or ""):
            button.setAccessibleDescription(note)
            indented = row(Paragraph(note, "muted"))
            indented.setContentsMargins(_INDENT, 0, 0, 0)
            lines.addLayout(indented)
        self._card.add_row(lines)
        return button

    def _on_other_typed(self, text: str) -> None:
        if text:
            self._other_button.setChecked(True)
        self.changed.emit()


class _WrappedLabel(Paragraph):
    """The label of a button, where that is too long for the button's one line."""

    def __init__(self, text: str, button: QAbstractButton) -> None:
        super().__init__(text)
        self._button = button

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self._button.setFocus()
            self._button.click()


class ScoreField(Field):
    """A few short levels, side by side and lowest first."""

    def __init__(self, question: Question) -> None:
        super().__init__()
        group = QButtonGroup(self)
        group.buttonToggled.connect(self.changed)
        self.buttons = {
            option.value: QPushButton(literal(one_line(option.shown)))
            for option in question.options
        }
        for button in self.buttons.values():
            button.setCheckable(True)
            group.addButton(button)
        self.numbered = list(self.buttons.values())
        self.setLayout(row(*self.numbered, None, spacing=4))

    @staticmethod
    def suits(question: Question) -> bool:
        options = question.options
        widths = (_width_of(option.shown) + _LEVEL_PADDING for option in options)
        is_short = len(options) <= 6 and sum(widths) <= _MAX_LEVELS_PIXELS
        return is_short and not any(option.starts for option in options)

    def values(self) -> list[str]:
        return [value for value, button in self.buttons.items() if button.isChecked()]

    def restore(self, values: Sequence[str]) -> None:
        for value in values:
            self.buttons[value].setChecked(True)


class TextField(Field):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self.editor = named(name_of(question), QPlainTextEdit(tabChangesFocus=True))
        self.editor.setFixedHeight(4 * self.fontMetrics().height())
        self.editor.textChanged.connect(self.changed)
        self.setLayout(column(self.editor))

    def values(self) -> list[str]:
        return [storable(text)] if (text := self.editor.toPlainText().strip()) else []

    def restore(self, values: Sequence[str]) -> None:
        self.editor.setPlainText("".join(values))


class SecretField(Field):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self.editor = named(name_of(question), QLineEdit(maxLength=1_000_000))
        self.editor.setPlaceholderText("Type or paste it here")
        self.editor.setEchoMode(QLineEdit.EchoMode.Password)
        self.editor.textChanged.connect(self.changed)
        where = f"Goes to {reveal(question.destination or '')}. Sayso keeps no copy."
        self.setLayout(column(self.editor, Paragraph(where, "muted"), spacing=4))

    def values(self) -> list[str]:
        return [self.editor.text()] if self.editor.text() else []

    def restore(self, values: Sequence[str]) -> None:
        self.editor.setText("".join(values))


def _width_of(text: str) -> int:
    return QFontMetrics(QApplication.font()).horizontalAdvance(text)


def name_of(question: Question) -> str:
    return one_line(question.prompt or question.id)
