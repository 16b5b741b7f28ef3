"""Scenes of the welcome page and of Settings."""

import os
from contextlib import closing

from sayso.desktop.settings.notes_page import NotesPage
from tests.support.ntfy import PAIRING_ENVIRONMENT, NtfyServer
from tests.support.telegram import TOKEN, TelegramServer
from tests.support.turns import write_skills


def welcome(gallery):
    gallery.desktop.show_welcome()
    window = gallery.desktop.welcome
    gallery.take("welcome", window)
    for step in (*list(window.agents.values())[:2], window.notification):
        step.button.click()
        gallery.settle()
    gallery.take("welcome-used", window)
    gallery.desktop.cards.clear()


def settings(gallery):
    gallery.desktop.show_settings()
    window = gallery.desktop.settings
    for index in range(window.tabs.count()):
        window.tabs.setCurrentIndex(index)
        gallery.take(f"settings-{window.tabs.tabText(index).lower().replace(' ', '-')}", window)
    window.tabs.setCurrentWidget(window.model)
    gallery.hub.home.set("decision_model.backend", "typesafe")
    gallery.take("settings-hosted", window)
    gallery.hub.home.set("decision_model.backend", "embedded")
    _phone(gallery, window)


def notes(gallery):
    home, shop = gallery.hub.home, "/home/me/code/shop-api"
    for text in ("Staging deploys need the VPN.", "Prices are kept in cents.\n" * 40):
        note = {"bot": "Claude Code · shop-api", "project": shop, "text": text}
        gallery.hub.bot.post("/v1/notes", json=note)
    skills = str(write_skills(home.user / "skills"))
    home.set("folders.skills", [skills, "/media/backup/skills"])
    home.set("folders.notes", {shop: [skills]})
    gallery.desktop.show_settings()
    window = gallery.desktop.settings
    window.tabs.setCurrentWidget(page := window.findChild(NotesPage))
    gallery.settle()
    page.list.setCurrentRow(0)
    gallery.take("settings-notes-filled", window)


def _phone(gallery, window):
    os.environ.update(PAIRING_ENVIRONMENT, SAYSO_TELEGRAM_TOKEN=TOKEN)
    with closing(NtfyServer()) as ntfy, closing(TelegramServer()) as telegram:
        telegram.pair(gallery.hub)
        gallery.hub.home.set("phone.ntfy", {"enabled": True, "url": ntfy.url})
        window.tabs.setCurrentWidget(window.phone)
        gallery.settle()
        window.phone.panels["ntfy"].pair.click()
        gallery.take("settings-pairing", window)
        gallery.hub.home.set("phone", {})
