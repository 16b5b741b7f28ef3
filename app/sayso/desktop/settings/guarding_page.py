"""Settings → Guarding: what is held, what is copied, and what happens with no answer."""

from sayso.core.settings import MAX_HOLD_SECONDS
from sayso.desktop.panels import Card, setting_row
from sayso.desktop.preferences import Preferences
from sayso.desktop.settings.controls import Choice, Number, Toggle
from sayso.desktop.settings.page import Page, section

_MEGABYTES = (1, 10_000_000)
_TRUST = "If you said “push it”, that push passes. A force push is still held."
_UNCHECKED = "While Sayso is not running, or does not answer."
_COPIES = "Of work that an agent deletes or overwrites. Activity can restore it."


class GuardingPage(Page):
    title = "Guarding"

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.trust = Toggle("Trust my orders", preferences, ("decision_model", "trust_my_orders"))
        self.wait = Number(
            "Wait for me",
            preferences,
            ("general", "agent_timeout"),
            "min",
            (1, MAX_HOLD_SECONDS // 60),
        )
        self.when_unchecked = Choice(
            "Calls that cannot be checked",
            preferences,
            ("general", "when_unchecked"),
            {"run": "Let them run", "deny": "Deny them"},
        )
        holds = Card(
            setting_row("Trust my orders", _TRUST, self.trust),
            setting_row("Wait for me", "After this long, a held call is denied.", self.wait),
            setting_row("Calls that cannot be checked", _UNCHECKED, self.when_unchecked),
        )
        self.copies = Toggle("Keep copies", preferences, ("copies", "enabled"))
        copies = Card(setting_row("Keep copies", _COPIES, self.copies))
        self._limits = [
            copies.add_row(
                setting_row(name, about, Number(name, preferences, ("copies", key), unit, limits))
            )
            for name, about, key, unit, limits in (
                (
                    "Largest copy",
                    "A call that needs more is held.",
                    "max_call_mb",
                    "MB",
                    _MEGABYTES,
                ),
                ("Space for copies", "The oldest go first.", "max_total_mb", "MB", _MEGABYTES),
                ("Keep each copy for", "", "keep_days", "days", (1, 36_500)),
            )
        ]
        self.lay_out(
            "Sayso holds a call that would do lasting harm, and keeps a copy where that is enough.",
            section("Held calls", holds),
            section("Copies", copies),
        )
        preferences.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        for each in self._limits:
            each.setVisible(self._preferences.current.copies.enabled)
