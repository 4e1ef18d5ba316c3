"""Where the page listens, and who may use it."""

import ipaddress
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from so101_core.errors import BadInputError


@dataclass(frozen=True)
class Access:
    host: str
    port: int
    token: str = ""
    """The first part of every path. Only loopback does without."""

    @classmethod
    def at(cls, address: str) -> "Access":
        """From HOST:PORT or a port alone. Beyond loopback, with a new token."""
        text = address.strip()
        try:
            parts = urlsplit(f"//127.0.0.1:{text}" if text.isdecimal() else f"//{text}")
            host, port = parts.hostname, parts.port
            if not host or port is None or "@" in text or parts.netloc.find(text) < 0:
                raise ValueError
        except ValueError:
            raise BadInputError(
                f"--listen is {address[:60]!r}. Give a port, or HOST:PORT as in 0.0.0.0:8101."
            ) from None
        return cls(host, port, "" if _is_loopback(host) else secrets.token_urlsafe(18))

    @property
    def root(self) -> str:
        return f"/{self.token}/" if self.token else "/"

    def refusal(self, path: str, hosts: list[str], origins: list[str]) -> str | None:
        """Why a request with these Host and Origin headers is not served."""
        if len(hosts) != 1 or not (self.token or _names_loopback(hosts[0])):
            # Another site can have its own name point here, and is then its own origin.
            return "This page answers only as localhost. To reach it by a name, use --listen."
        own = {f"{scheme}://{hosts[0]}".lower() for scheme in ("http", "https")}
        if any(origin.lower() not in own for origin in origins):
            return "Other sites' pages may not use the arm."
        begins = path[: len(self.root)].encode(errors="replace")
        if not secrets.compare_digest(begins, self.root.encode()):
            return (
                "The token is missing or wrong. Open the whole address that 'so101 live' printed."
            )
        return None


def _names_loopback(header: str) -> bool:
    try:
        return "@" not in header and _is_loopback(urlsplit(f"//{header}").hostname or "")
    except ValueError:
        return False


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
