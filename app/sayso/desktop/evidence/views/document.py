"""Markdown and static HTML."""

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser

from sayso.core.text import one_line
from sayso.desktop.evidence.files import File
from sayso.desktop.evidence.readers.colouring import Role
from sayso.desktop.evidence.readers.documents import Document, read_html, read_markdown
from sayso.desktop.evidence.tasks import Steps, compute
from sayso.desktop.evidence.theme import Theme, fixed_font
from sayso.desktop.evidence.views.base import View
from sayso.desktop.evidence.views.links import LinkPrompt

_QUICK_BYTES = 3000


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
        self.document().setDocumentMargin(12)

    def show_document(self, document: Document) -> Steps[None]:
        for index, picture in enumerate(document.pictures):
            self._images[f"picture:{index}"] = picture.image()
            yield None
        self._markup = document.markup
        self._restyle()

    def loadResource(self, kind: int, name: QUrl | str) -> QImage | str:
        # Given None or an empty QByteArray, Qt goes on to read the file itself.
        if kind != QTextDocument.ResourceType.ImageResource:
            return ""
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(0)
        return self._images.get(QUrl(name).toString(), blank)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._restyle()

    def _restyle(self) -> None:
        position = self.verticalScrollBar().value()
        self.document().setDefaultStyleSheet(_style_sheet(Theme(self.palette())))
        self.setHtml(self._markup)
        self.verticalScrollBar().setValue(position)


class DocumentView(View):
    def __init__(self, file: File) -> None:
        super().__init__(file)
        self._browser = SealedBrowser(f"Text of {one_line(file.name)}")
        self._prompt = LinkPrompt()
        self._browser.anchorClicked.connect(self._prompt.ask)
        self._prompt.closed.connect(self._browser.setFocus)
        self.column.addWidget(self._browser, 1)
        self.column.addWidget(self._prompt)

    def load(self) -> Steps[None]:
        document = yield from self.read()
        yield from self._browser.show_document(document)
        self.notices += document.notices

    def read(self) -> Steps[Document]:
        raise NotImplementedError


class MarkdownView(DocumentView):
    def read(self) -> Steps[Document]:
        data = self.file.data
        # Any picture is decoded in the child. One may be spelt in many ways, but starts thus.
        quick = len(data) <= _QUICK_BYTES and b"![" not in data.replace(b"\0", b"")
        return compute(read_markdown, data, quick=quick)


class HtmlView(DocumentView):
    def read(self) -> Steps[Document]:
        return compute(read_html, self.file.data)


def _style_sheet(theme: Theme) -> str:
    rule, shade, muted = theme.rule.name(), theme.shade.name(), theme.muted.name()
    return f"""
        h1 {{ font-size: x-large; }}
        h2 {{ font-size: large; }}
        h3, h4, h5, h6 {{ font-size: medium; }}
        h1, h2, h3, h4, h5, h6 {{ margin-top: 14px; margin-bottom: 4px; }}
        p, ul, ol, table {{ margin-top: 6px; margin-bottom: 6px; }}
        li {{ margin-bottom: 2px; }}
        a {{ color: {theme.link.name()}; }}
        img {{ max-width: 100%; }}
        code, pre {{ font-family: "{fixed_font().family()}"; }}
        code {{ background-color: {shade}; }}
        pre {{ white-space: pre-wrap; margin: 0; }}
        table.grid {{ border-collapse: collapse; }}
        td, th {{ padding: 4px 8px; border: 1px solid {rule}; }}
        th {{ background-color: {shade}; }}
        td.pre {{ padding: 8px; border: none; background-color: {shade}; }}
        td.blockquote {{ padding: 2px 10px; border: none; border-left: 3px solid {rule}; }}
        .missing {{ color: {muted}; }}
        .added {{ background-color: {theme.wash(Role.ADDED).name()}; }}
        .removed {{ background-color: {theme.wash(Role.REMOVED).name()}; }}
        .heading {{ color: {muted}; }}
    """
