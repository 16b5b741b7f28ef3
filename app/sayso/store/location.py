"""Where a database is. Its password is in no name and no message."""

import re
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from sayso.core.errors import InvalidInput

_POSTGRES = ("postgresql", "postgres")
_MISTYPED_URL = re.compile(r"^postgres(ql)?[:+]|:.*@|\b(password|dbname)=")
_NOT_VALID = (
    "the database URL is not valid; write it like sqlite:///sayso.db or "
    "postgresql://USER:PASSWORD@HOST/NAME, with %40 for an @ in the password"
)


@dataclass(frozen=True, repr=False)
class Location:
    url: sa.URL

    @classmethod
    def of(cls, given: str | Path) -> "Location":
        """From a URL, or the path of a SQLite file."""
        if isinstance(given, Path) or not ("://" in given or _MISTYPED_URL.search(given)):
            return cls(sa.URL.create("sqlite", database=str(given)))
        try:
            url = sa.make_url(given)
        except (sa.exc.ArgumentError, ValueError):
            raise InvalidInput(_NOT_VALID) from None
        if (kind := url.get_backend_name()) not in ("sqlite", *_POSTGRES):
            raise InvalidInput(f"{kind} is not a database that Sayso can use")
        # After a bare @, the rest of a password would pass for a host, and be shown as one.
        if url.password is not None and given.count("@") > 1 + (url.username or "").count("@"):
            raise InvalidInput(_NOT_VALID)
        return cls(url)

    @property
    def file(self) -> Path | None:
        """None for a database on a server."""
        if self.url.get_backend_name() in _POSTGRES:
            return None
        return Path(self.url.database or "").absolute()

    @property
    def name(self) -> str:
        url = self.url
        if self.file:
            return url.database or ""
        return str(sa.URL.create("postgresql", None, None, url.host, url.port, url.database))

    def with_password(self, password: str) -> str:
        """The whole URL, with this password if it needs one and has none."""
        keeps_own = self.file or self.url.password or "password" in self.url.query
        url = self.url if keeps_own else self.url.update_query_dict({"password": password})
        return url.render_as_string(hide_password=False)
