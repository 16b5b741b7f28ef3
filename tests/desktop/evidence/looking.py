"""What a person would see of a widget, and how they would press its buttons."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QPlainTextEdit, QTextEdit, QWidget


def words(widget: QWidget) -> str:
    parts = [part for part in widget.findChildren(QWidget) if part.isVisible()]
    labels = [part.text() for part in parts if isinstance(part, QLabel)]
    boxes = [part.toPlainText() for part in parts if isinstance(part, QPlainTextEdit | QTextEdit)]
    return "\n".join(labels + boxes)


def buttons(widget: QWidget) -> dict[str, QAbstractButton]:
    found = widget.findChildren(QAbstractButton)
    return {each.accessibleName() or each.text(): each for each in found if each.isVisible()}


def press(widget: QWidget, name: str) -> None:
    QTest.mouseClick(buttons(widget)[name], Qt.MouseButton.LeftButton)


def shows_colour(widget: QWidget, colour: QColor | str) -> bool:
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return QColor(colour).rgb() in memoryview(bytes(image.constBits())).cast("I")
