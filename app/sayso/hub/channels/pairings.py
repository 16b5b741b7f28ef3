"""Whose phone is whose. A phone proves itself by sending back a code, once."""

import re
import secrets
from datetime import datetime, timedelta
from typing import Literal

import sqlalchemy as sa

from sayso.core.callers import Caller, hash_token
from sayso.core.events import EventKind
from sayso.core.ids import long_id
from sayso.core.phone import CHANNELS_SUBJECT, Channel
from sayso.hub.channels.transport import Account
from sayso.hub.ledger import Change, Ledger
from sayso.store import channels, tokens
from sayso.store.channels import Pairing

INVITATION = timedelta(minutes=15)

Trouble = Literal["sending_trouble", "listening_trouble"]

# Telegram's link makes the phone send `/start CODE`.
_CODE = re.compile(r"\s*(?:pair|/start)\s+(\w{1,40})\s*", re.IGNORECASE)


def draft(caller: Caller, account: Account, now: datetime) -> tuple[Pairing, str]:
    """A new invitation, and its code."""
    code = long_id()
    pairing = Pairing(
        channel=account.channel,
        person=caller.person,
        id=secrets.token_hex(16),
        account=account.id,
        token_hash=caller.token_hash,
        code_hash=hash_token(code),
        invited_until=now + INVITATION,
    )
    return pairing, code


class Pairings:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def live(self, **having: str) -> list[Pairing]:
        """Those paired or invited. A phone answers only as long as the token that paired it."""
        now = self._ledger.now()
        with self._ledger.read() as db:
            found = channels.live_pairings(db, now, **having)
            return [pairing for pairing in found if _has_valid_token(db, pairing, now)]

    def invite(self, pairing: Pairing) -> None:
        with self._ledger.change() as change:
            channels.remove_pairings(change.db, channel=pairing.channel, person=pairing.person)
            channels.add_pairing(change.db, pairing)
            _record(change, "channel.invited", pairing.caller, pairing.channel)

    def accept(self, account: Account, sender: str, text: str) -> bool:
        """Whether the text is the code of an open invitation. If so, its sender is now paired."""
        if not (code := _CODE.fullmatch(text)):
            return False
        invited = self.live(account=account.id, code_hash=hash_token(code[1].lower()))
        if not invited or invited[0].peer:
            return False
        with self._ledger.change() as change:
            channels.remove_pairings(change.db, account=account.id, peer=sender)
            if is_paired := channels.update_pairing(change.db, invited[0].id, peer=sender):
                _record(change, "channel.paired", invited[0].caller, account.channel)
        return is_paired

    def remove(self, caller: Caller, channel: Channel) -> None:
        with self._ledger.change() as change:
            if channels.remove_pairings(change.db, channel=channel, person=caller.person):
                _record(change, "channel.unpaired", caller, channel)

    def report(self, kind: Trouble, trouble: str | None, **having: str) -> None:
        """Stored, since the process that is asked for the status may not be the one that knows."""
        for pairing in self.live(**having):
            if getattr(pairing, kind) != trouble:
                with self._ledger.change() as change:
                    channels.update_pairing(change.db, pairing.id, **{kind: trouble})
                    change.announce(EventKind.CHANNELS_CHANGED, CHANNELS_SUBJECT, pairing.person)

    def note_token(self, action: str, caller: Caller, channel: Channel) -> None:
        with self._ledger.change() as change:
            _record(change, action, caller, channel)


def _has_valid_token(db: sa.Connection, pairing: Pairing, now: datetime) -> bool:
    if pairing.caller.is_local:  # Their tokens are replaced at each start.
        return True
    grant = tokens.grant_of(db, pairing.token_hash)
    return grant is not None and grant.status(now) == "valid"


def _record(change: Change, action: str, caller: Caller, channel: str) -> None:
    change.audit(action, channel, caller.shown_name)
    change.announce(EventKind.CHANNELS_CHANGED, CHANNELS_SUBJECT, caller.person)
