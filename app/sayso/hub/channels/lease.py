"""Of several hub processes on one database, one at a time runs the channels."""

import os
import secrets
import socket
from datetime import timedelta

from sayso.hub.ledger import Ledger
from sayso.store import channel_lease
from sayso.store.channel_lease import Holder

LEASE = timedelta(seconds=60)
RENEWAL = LEASE / 3


class ChannelLease:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._me = Holder(secrets.token_hex(8), socket.gethostname(), os.getpid())
        self._is_held = False

    def claim(self) -> bool:
        """Take or renew it, unless another process holds it."""
        with self._ledger.change() as change:
            holder = channel_lease.holder(change.db, change.now)
            self._is_held = holder is None or holder == self._me or self._has_died(holder)
            if self._is_held:
                channel_lease.grant(change.db, self._me, change.now + LEASE)
        return self._is_held

    def release(self) -> None:
        if self._is_held:
            self._is_held = False
            with self._ledger.change() as change:
                channel_lease.release(change.db, self._me)

    def _has_died(self, holder: Holder) -> bool:
        """So that a hub that was killed and started again need not wait for its own lease."""
        import psutil

        return holder.host == self._me.host and not psutil.pid_exists(holder.pid)
