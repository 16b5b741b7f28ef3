"""Setting up a room, or changing one."""

from collections.abc import Collection

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QDialog,
    QLineEdit,
    QRadioButton,
    QWidget,
)

from sayso.core.bots.rooms import MAX_MEMBERS, Room
from sayso.core.errors import InvalidInput, SaysoError
from sayso.core.text import one_line
from sayso.core.values import parse
from sayso.desktop.buttons import Button, MarkButton
from sayso.desktop.link import HubLink
from sayso.desktop.marks import Mark
from sayso.desktop.theme import PAGE_MARGIN
from sayso.desktop.widgets import Banner, Label, column, named, row, scrolling, use_paper

_ADVICE = (
    "A message goes to the bot whose role fits it, and to the lead when none clearly does. "
    "Say in a sentence what each bot is for."
)


class Member(QWidget):
    def __init__(self, bot: str, role: str) -> None:
        super().__init__()
        self.bot = named("Bot", QComboBox(editable=True, minimumContentsLength=20))
        self.bot.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.bot.setEditText(bot)
        if line := self.bot.lineEdit():
            line.setPlaceholderText("Bot")
        self.role = named("Its role", QLineEdit(role, placeholderText="Its role"))
        self.role.setCursorPosition(0)
        self.lead = QRadioButton("Lead")
        self.remove = MarkButton(Mark.CROSS, "Remove this bot")
        self.setLayout(row(self.bot, self.role, self.lead, self.remove))

    def offer(self, names: list[str]) -> None:
        typed = self.bot.currentText()
        self.bot.addItems(names)
        self.bot.setEditText(typed)


class RoomDialog(QDialog):
    saved = Signal(object)

    def __init__(
        self, link: HubLink, room: Room | None, taken: Collection[str], parent: QWidget
    ) -> None:
        super().__init__(parent)
        use_paper(self)
        self._link = link
        self._taken = () if room else taken
        self._known: list[str] = []
        self.members: list[Member] = []
        self.setWindowTitle("Edit the room" if room else "New room")
        self.name = QLineEdit(room.name if room else "", readOnly=room is not None)
        (caption := Label("&Name")).setBuddy(named("The room's name", self.name))
        self._leads = QButtonGroup(self)
        self._rows = column()
        self.add = Button("&Add a bot")
        self.banner = Banner()
        cancel, save = Button("Cancel"), Button("Save", "primary", keys="Alt+S")
        buttons = row(None, cancel, save)
        members = scrolling(column(self._rows, row(self.add, None), None))
        top = (row(caption, self.name), Label(_ADVICE, "muted", wrap=True))
        self.setLayout(column(*top, members, self.banner, buttons, spacing=12, margin=PAGE_MARGIN))
        self.resize(680, 360)
        for bot, role in room.roles.items() if room else [("", "")] * 2:
            self._add(bot, role, is_lead=room is not None and bot == room.lead)
        self.add.clicked.connect(lambda: self._add("", "").bot.setFocus())
        save.clicked.connect(self.save)
        cancel.clicked.connect(self.reject)
        self.finished.connect(self.deleteLater)
        link.background.run(link.approver.bots(), self._on_bots, owner=self)

    def save(self) -> None:
        try:
            saving = self._link.runs.client.save_room(self._room())
        except InvalidInput as error:
            self._on_refused(error)
        else:
            self._link.background.run(saving, self._on_saved, self._on_refused, owner=self)

    def _room(self) -> Room:
        name, roles, lead = self.name.text().strip(), dict[str, str](), None
        if not name:
            raise InvalidInput("give the room a name")
        if name in self._taken:
            raise InvalidInput(f"there is a room named {one_line(name)} already")
        for member in self.members:
            bot, role = member.bot.currentText().strip(), member.role.text().strip()
            if bot in roles:
                raise InvalidInput(f"{one_line(bot)} is listed twice")
            if bool(bot) != bool(role):
                raise InvalidInput("each bot needs both a name and a role")
            if bot:
                roles[bot] = role
                lead = bot if member.lead.isChecked() else lead
        if lead is None:
            raise InvalidInput("choose the lead" if roles else "add a bot")
        return parse(Room, {"name": name, "roles": roles, "lead": lead})

    def _add(self, bot: str, role: str, *, is_lead: bool = False) -> Member:
        member = Member(bot, role)
        member.offer(self._known)
        self._leads.addButton(member.lead)
        member.lead.setChecked(is_lead or not self.members)
        member.remove.clicked.connect(lambda: self._remove(member))
        self._rows.addWidget(member)
        self.members.append(member)
        self.add.setEnabled(len(self.members) < MAX_MEMBERS)
        return member

    def _remove(self, member: Member) -> None:
        self.members.remove(member)
        member.deleteLater()
        self.add.setEnabled(True)

    def _on_bots(self, names: list[str]) -> None:
        self._known = names
        for member in self.members:
            member.offer(names)

    def _on_saved(self, room: Room) -> None:
        self.saved.emit(room)
        self.accept()

    def _on_refused(self, error: SaysoError) -> None:
        self.banner.say(str(error))
