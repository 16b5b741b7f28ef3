"""Images and SVG, which zoom and pan."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from sayso.core.text import one_line
from sayso.desktop.evidence.controls import button
from sayso.desktop.evidence.files import File, Kind
from sayso.desktop.evidence.readers.pictures import Picture, read_picture
from sayso.desktop.evidence.tasks import Steps, compute
from sayso.desktop.evidence.views.base import View

SVG_SECONDS = 5

_STEP = 1.25
_MAX_ZOOM = 16
_MARGIN = 8


class Canvas(QGraphicsView):
    """Fits the picture to its size, until the person zooms."""

    zoomed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._image = self._reduced = QImage()
        self._is_fitting = True
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName(name)
        self.setAccessibleDescription("Plus and minus zoom, 0 fits, 1 shows the actual size.")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    def show_picture(self, picture: Picture) -> None:
        self._image = picture.image()
        self.setSceneRect(0, 0, *picture.stated_size)
        self.fit()

    def fit(self) -> None:
        self._zoom_to(self._fitting_zoom())
        self._is_fitting = True

    def show_actual_size(self) -> None:
        self._zoom_to(1)

    def zoom_in(self) -> None:
        self._zoom_to(self.zoom * _STEP)

    def zoom_out(self) -> None:
        self._zoom_to(self.zoom / _STEP)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        actions: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Plus: self.zoom_in,
            Qt.Key.Key_Equal: self.zoom_in,
            Qt.Key.Key_Minus: self.zoom_out,
            Qt.Key.Key_0: self.fit,
            Qt.Key.Key_1: self.show_actual_size,
        }
        if action := actions.get(event.key()):
            action()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
            self._zoom_to(self.zoom * _STEP ** (event.angleDelta().y() / 120))
            self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        else:
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_fitting:
            self.fit()

    def drawBackground(self, painter: QPainter, _: QRectF | QRect) -> None:
        if self._image.isNull():
            return
        size = (self.sceneRect().size() * self.zoom * self.devicePixelRatioF()).toSize()
        # Enlarged far, pixels stay square, so that they can be told apart.
        is_smooth = size.width() < 3 * self._image.width()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_smooth)
        painter.drawImage(self.sceneRect(), self._image_for(size.expandedTo(QSize(1, 1))))

    def _image_for(self, size: QSize) -> QImage:
        """The painter skips pixels when it shrinks, which would lose a chart's thin lines."""
        if size.width() >= self._image.width():
            return self._image
        if self._reduced.size() != size:
            smooth = Qt.TransformationMode.SmoothTransformation
            self._reduced = self._image.scaled(size, mode=smooth)
        return self._reduced

    def _fitting_zoom(self) -> float:
        if self._image.isNull():
            return 1
        across = max(self.width() - 2 * _MARGIN, 1) / self.sceneRect().width()
        down = max(self.height() - 2 * _MARGIN, 1) / self.sceneRect().height()
        return min(across, down, 1)

    def _zoom_to(self, zoom: float) -> None:
        self._is_fitting = False
        zoom = min(max(zoom, self._fitting_zoom()), _MAX_ZOOM)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.zoomed.emit()


class PictureView(View):
    def __init__(self, file: File) -> None:
        super().__init__(file)
        self._canvas = Canvas(f"Picture {one_line(file.name)}")
        self._canvas.zoomed.connect(self._on_zoomed)
        self._zoom = button("100%", self._canvas.show_actual_size, name="Actual size")
        self.column.addWidget(self._canvas)
        self.tool_row.addWidget(button("−", self._canvas.zoom_out, name="Zoom out"))
        self.tool_row.addWidget(self._zoom)
        self.tool_row.addWidget(button("+", self._canvas.zoom_in, name="Zoom in"))
        self.tool_row.addWidget(button("Fit", self._canvas.fit))
        self._zoom.setMinimumWidth(self._zoom.sizeHint().width())

    def load(self) -> Steps[None]:
        seconds = SVG_SECONDS if self.file.kind is Kind.SVG else 10
        picture = yield from compute(read_picture, self.file.data, seconds=seconds)
        yield None
        self._canvas.show_picture(picture)
        self.summary = "{:,} × {:,}".format(*picture.stated_size)
        self.note(picture.notice)

    def _on_zoomed(self) -> None:
        self._zoom.setText(f"{self._canvas.zoom:.0%}")
