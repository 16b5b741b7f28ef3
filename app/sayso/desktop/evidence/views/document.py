"""Markdown and static HTML."""

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

from sayso.core.text import one_line
from sayso.desktop.evidence.files import File
from sayso.desktop.evidence.readers.colouring import Role
from sayso.desktop.evidence.readers.documents import (
    Document,
    is_quick_markdown,
    read_html,
    read_markdown,
)
from sayso.desktop.evidence.scripted import launcher
from sayso.desktop.evidence.tasks import Steps, compute
from sayso.desktop.evidence.views.base import View
from sayso.desktop.evidence.views.links import LinkPrompt
from sayso.desktop.theme import Theme, fixed_font

_MARGIN = 12
_LONG_MARKUP = 10_000


class SealedBrowser(QTextBrowser):
    """Shows a Document, and can load nothing but the pictures that came with it."""

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self._markup = ""
        self._images: dict[str, QImage] = {}
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.document().setDocumentMargin(_MARGIN)
        self.document().setIndentWidth(22)

    def show_document(self, document: Document) -> Steps[None]:
        for index, picture in enumerate(document.pictures):
            self._images[f"picture:{index}"] = picture.image()
            yield None
        self._markup = document.markup
        if len(self._markup) > _LONG_MARKUP:  # a bar that came later would cost two more layouts
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._restyle()

    def loadResource(self, kind: int, name: QUrl | str) -> QImage | str:
        # Given None or an empty QByteArray, Qt goes on to read the file itself.
        if kind != QTextDocument.ResourceType.ImageResource:
            return ""
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(0)
        image = self._images.get(QUrl(name).toString())
        return self._fitted(image) if image else blank

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            kind = QTextDocument.ResourceType.ImageResource
            for name, image in self._images.items():
                self.document().addResource(kind, QUrl(name), self._fitted(image))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._restyle()

    def _fitted(self, image: QImage) -> QImage:
        """Qt would shrink it by skipping pixels, which makes a chart ragged."""
        width = round(max(self.viewport().width() - 2 * _MARGIN, 1) * self.devicePixelRatioF())
        if image.width() <= width:
            return image
        return image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)

    def _restyle(self) -> None:
        position = self.verticalScrollBar().value()
        self.document().setDefaultStyleSheet(_style_sheet(Theme(self.palette())))
        self.setHtml(self._markup)
        self.verticalScrollBar().setValue(position)


class DocumentView(View):
    def __init__(self, file: File) -> None:
        super().__init__(file)
        self._browser = self.text_box = SealedBrowser(f"Text of {one_line(file.name)}")
        self._prompt = LinkPrompt()
        self._browser.anchorClicked.connect(self._prompt.ask)
        self._prompt.closed.connect(self._browser.setFocus)
        self.column.addWidget(self._browser, 1)
        self.column.addWidget(self._prompt)

    def load(self) -> Steps[None]:
        document = yield from self.read()
        yield from self._browser.show_document(document)
        if document.has_scripts:
            how = (
                "Press “Run scripts” to see it whole."
                if launcher.is_installed()
                else launcher.HOW_TO_INSTALL
            )
            self.note(f"This page has scripts, which have not run. {how}")

    def read(self) -> Steps[Document]:
        raise NotImplementedError


class MarkdownView(DocumentView):
    def read(self) -> Steps[Document]:
        return compute(read_markdown, self.file.data, quick=is_quick_markdown(self.file.data))


class HtmlView(DocumentView):
    def read(self) -> Steps[Document]:
        self.summary = "Without its styles"
        return compute(read_html, self.file.data)


def _style_sheet(theme: Theme) -> str:
    rule, shade, muted = theme.rule.name(), theme.shade.name(), theme.muted.name()
    line = theme.hairline.name()
    return f"""
        h1 {{ font-size: x-large; }}
        h2 {{ font-size: large; }}
        h3, h4, h5, h6 {{ font-size: medium; }}
        h1, h2, h3, h4, h5, h6 {{ margin-top: 14px; margin-bottom: 4px; }}
        p, ul, ol, table {{ margin-top: 6px; margin-bottom: 6px; }}
        p, li {{ line-height: 115%; }}
        li {{ margin-bottom: 2px; }}
        a {{ color: {theme.link.name()}; }}
        hr {{ background-color: {rule}; }}
        img {{ max-width: 100%; }}
        code, pre {{ font-family: "{fixed_font().family()}"; }}
        code {{ background-color: {shade}; }}
        pre {{ white-space: pre-wrap; margin: 0; }}
        table.grid {{ border-collapse: collapse; }}
        td, th {{ padding: 4px 8px; border: 1px solid {rule}; }}
        th {{ background-color: {shade}; }}
        td.pre {{ padding: 8px; border: 1px solid {line}; background-color: {shade}; }}
        td.blockquote {{ padding: 2px 10px; border: none; border-left: 3px solid {rule}; }}
        .missing {{ color: {muted}; }}
        .added {{ background-color: {theme.wash(Role.ADDED).name()}; }}
        .removed {{ background-color: {theme.wash(Role.REMOVED).name()}; }}
        .heading {{ color: {muted}; }}
    """
