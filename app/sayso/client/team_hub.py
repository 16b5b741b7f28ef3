"""Joining a team hub, beside the local one."""

from sayso.client.approver import Approver
from sayso.client.connection import Connection
from sayso.core.errors import Forbidden, InvalidInput, Unauthorized
from sayso.core.urls import secure_base
from sayso.system.address import Address
from sayso.system.paths import Paths
from sayso.system.threads import in_daemon_thread
from sayso.system.vault import Vault


class TeamHubLogin:
    """The person's token for a team hub, in the keyring.

    It is kept under the hub's address, so that editing the settings cannot send it elsewhere.
    """

    def __init__(self, paths: Paths, url: str) -> None:
        self.url = url
        self._paths = paths
        self._vault = Vault(paths)

    async def token(self) -> str:
        token = await in_daemon_thread(self._vault.get, self._name())
        if token is None:
            raise Unauthorized(
                "the keyring holds no token for it; connect again in Settings → Team hub"
            )
        return token

    async def begin(self, token: str) -> None:
        """The token is saved only once the hub has accepted it."""
        name, local = self._name(), Address.published(self._paths)
        if local and local.url == secure_base(self.url):
            raise InvalidInput("that is this computer's own hub, which is always connected")
        async with Approver(Connection(self.url, token, self._paths)) as approver:
            try:
                await approver.bots()
            except Forbidden:
                raise Forbidden("that token cannot answer; ask for an approver's") from None
        await in_daemon_thread(self._vault.set, name, token)

    async def end(self) -> None:
        await in_daemon_thread(self._vault.remove, self._name())

    def _name(self) -> str:
        return f"token of {secure_base(self.url)}"
