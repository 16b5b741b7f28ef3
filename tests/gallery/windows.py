"""Scenes of the welcome page, Settings, the cards and the tray's menu."""

import os
from contextlib import closing

from tests.support.homes import payload, reply_of
from tests.support.ntfy import PAIRING_ENVIRONMENT, NtfyServer
from tests.support.telegram import TOKEN, TelegramServer
from tests.support.turns import write_skills
from tests.support.workdays import Agent, force_push


def welcome(gallery):
    gallery.desktop.show_welcome()
    window = gallery.desktop.welcome
    gallery.take("welcome", window)
    for name in ("claude-code", "codex"):
        window.agents.rows[name].connect_button.click()
    window.notification.control.click()
    gallery.settle(2_000)
    reply_of(gallery.hub.home.hook(payload("UserPromptSubmit")))
    gallery.settle(3_000)
    gallery.take("welcome-used", window)
    gallery.desktop.show_settings("Agents")
    gallery.take("settings-agents-used", gallery.desktop.settings)


def alerts(gallery):
    desktop = gallery.desktop
    desktop.inbox.hide()
    force_push(gallery.hub)
    web = Agent(gallery.hub, "web-app", "cart-fix", "Fix the cart's total.").begin()
    web.ask("PermissionRequest", command="npm install left-pad")
    gallery.hub.notify("The export stopped: no space left on device.", kind="failed")
    gallery.settle(2_000)
    gallery.take("cards", desktop.cards)
    gallery.take("tray-menu", desktop.tray.menu)
    desktop.quit()
    gallery.take("quit", desktop.quit_dialog)


def settings(gallery):
    for bot in ("Claude Code · shop-api", "Codex · infra", "nightly-report"):
        gallery.hub.notify(bot=bot, kind="done")
    gallery.hub.home.set("general.quiet_hours", "22:00-07:00")
    gallery.desktop.show_settings()
    window = gallery.desktop.settings
    for page in window.pages:
        window.go_to(page.title)
        gallery.take(f"settings-{page.title.lower().replace(' ', '-')}", window)
    window.go_to("Decision model")
    backend = window.model.card.backend
    backend.setCurrentIndex(backend.findData("typesafe"))
    backend.activated.emit(backend.currentIndex())
    gallery.take("settings-hosted", window)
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
    window.go_to("Notes and skills")
    gallery.take("settings-notes-filled", window)


def _phone(gallery, window):
    os.environ.update(PAIRING_ENVIRONMENT, SAYSO_TELEGRAM_TOKEN=TOKEN)
    with closing(NtfyServer()) as ntfy, closing(TelegramServer()) as telegram:
        telegram.pair(gallery.hub)
        gallery.hub.home.set("phone.ntfy", {"enabled": True, "url": ntfy.url})
        window.go_to("Phone")
        gallery.settle()
        window.phone.panels["ntfy"].pair.click()
        gallery.take("settings-pairing", window)
        gallery.hub.home.set("phone", {})
