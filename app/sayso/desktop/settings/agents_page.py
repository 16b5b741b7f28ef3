"""Settings → Agents."""

from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.agent_list import AgentList
from sayso.desktop.settings.page import Page

_ABOUT = "Sayso guards the coding agents that are connected here."


class AgentsPage(Page):
    title = "Agents"

    def __init__(self, link: HubLink, preferences: Preferences) -> None:
        super().__init__()
        self.list = AgentList(link, preferences.paths)
        self.lay_out(_ABOUT, self.list, corner=self.list.connect_all)
