"""The rooms of every hub, kept up to date from their events."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from sayso.core.bots.rooms import Room
from sayso.core.events import Event, EventKind
from sayso.desktop.hubs import Hubs
from sayso.desktop.link import HubLink


@dataclass(frozen=True)
class ListedRoom:
    link: HubLink
    room: Room

    @property
    def key(self) -> str:
        return f"room\0{self.link.name}\0{self.room.name}"


class Rooms(QObject):
    changed = Signal()

    def __init__(self, hubs: Hubs, parent: QObject) -> None:
        super().__init__(parent)
        self._hubs = hubs
        self._by_hub: dict[str, list[Room]] = {}
        hubs.joined.connect(lambda link, _login: self._follow(link))
        for link in hubs.links:
            self._follow(link)
            self._load(link)

    @property
    def listed(self) -> list[ListedRoom]:
        links = self._hubs.links
        return [ListedRoom(link, room) for link in links for room in self.of(link).values()]

    def of(self, link: HubLink) -> dict[str, Room]:
        return {room.name: room for room in self._by_hub.get(link.name, ())}

    def absorb(self, link: HubLink, room: Room) -> None:
        self._on_loaded(link.name, list((self.of(link) | {room.name: room}).values()))

    def _follow(self, link: HubLink) -> None:
        self._by_hub[link.name] = []
        link.event_seen.connect(self._on_event)
        link.caught_up.connect(self._load_all)

    def _on_event(self, event: Event) -> None:
        if event.kind is EventKind.ROOMS_CHANGED:
            self._load_all()

    def _load_all(self) -> None:
        for link in self._hubs.links:
            self._load(link)

    def _load(self, link: HubLink) -> None:
        link.background.run(
            link.runs.client.rooms(), partial(self._on_loaded, link.name), owner=self
        )

    def _on_loaded(self, hub: str, rooms: list[Room]) -> None:
        self._by_hub[hub] = rooms
        self.changed.emit()
