"""One notice."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from sayso.core.actions import Step
from sayso.core.bots.messages import Message
from sayso.core.notices import Notice
from sayso.core.text import clip, one_line, reveal
from sayso.desktop.bots.steering import Steering
from sayso.desktop.evidence import file_view
from sayso.desktop.inbox.heading import Heading
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import Label, Paragraph, column, emphasised


class NoticeView(QWidget):
    answered = Signal()  # The person is done with it.

    def __init__(self, notice: Notice, link: HubLink) -> None:
        super().__init__()
        self.item = notice
        self._link = link
        heading = Heading(notice.bot)
        heading.status.say(f"{notice.created_at.astimezone():%d %b %H:%M}")
        title = Label(notice.kind.label)
        title.setFont(emphasised(title.font(), 1.3))
        self.setLayout(layout := column(heading, title, spacing=10, margin=16))
        if notice.outcome:
            chance = f"{notice.outcome.probability:.0%}"
            finding = f"◆ It finished, but reads as blocked ({chance} likely)."
            layout.addWidget(Paragraph(finding, "warning"))
        if notice.task:
            layout.addWidget(Paragraph(f"Task: {one_line(notice.task, 300)}", "muted"))
        if notice.steps:
            steps = "\n\n".join(map(_as_text, notice.steps))
            layout.addWidget(Label("It keeps repeating these steps:"))
            layout.addWidget(file_view("steps.txt", steps.encode(), savable=False), 1)
        else:
            # What a program printed is no Markdown, and a failure is mostly that.
            name = "output.txt" if notice.kind == "failed" else "reply.md"
            layout.addWidget(file_view(name, notice.body.encode(), savable=False), 1)
        self.dismiss = QPushButton("&Got it")
        self.dismiss.clicked.connect(self._on_dismissed)
        self.steering = Steering(link, notice.run or notice.bot, self.dismiss)
        self.steering.composer.sent.connect(self._on_sent)
        layout.addWidget(self.steering)
        self.dismiss.setVisible(notice.is_open)

    def update_item(self, notice: Notice) -> None:
        self.item = notice

    def mark_opened(self) -> None:
        if self.item.opened_at is None:
            self._link.background.run(
                self._link.approver.open_notice(self.item.id), self._link.absorb
            )

    def _on_sent(self, message: Message) -> None:
        self.steering.composer.banner.say(f"Sent. {message.shown_status}.", "good")
        self.mark_opened()

    def _on_dismissed(self) -> None:
        self.mark_opened()
        self.answered.emit()


def _as_text(step: Step) -> str:
    result = clip(step.result.strip(), 400).replace("\n", "\n    ")
    return reveal(f"{step.tool}  {step.input}\n  → {result}")
