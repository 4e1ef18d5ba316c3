"""One client at a time.

A client takes a claim, gets a token, and sends it with each command. Commands without a token, such
as MoveIt's, are obeyed while nobody holds a claim.
"""

from so101_core.errors import STOPPED, BusyError, So101Error, StoppedError

LEASE = 2.0
"""Seconds after which a claim that is not renewed lapses."""
_QUIET_AFTER_STOP = 0.5  # s that a stream must pause after a stop, to show that it is a new one
_MARK = "#"


def is_token(frame_id: str) -> bool:
    return _MARK in frame_id


class Ownership:
    def __init__(self) -> None:
        self._token = ""
        self._count = 0
        self._revoked: tuple[str, So101Error] | None = None
        self._expires = 0.0
        self._muted_until = -1.0

    @property
    def client(self) -> str:
        return self._token.rpartition(_MARK)[0]

    @property
    def token(self) -> str:
        return self._token

    def take(self, name: str, now: float, arm_moving: bool = False) -> str:
        if self._token or arm_moving:
            raise self._busy()
        self._count += 1
        self._token, self._expires = f"{name or 'unnamed'}{_MARK}{self._count}", now + LEASE
        return self._token

    def renew(self, token: str, now: float) -> None:
        if self._revoked is not None and token == self._revoked[0]:
            raise self._revoked[1]
        if not token or token != self._token:
            raise StoppedError(STOPPED, "Send the goal again.")
        self._expires = now + LEASE

    def revoke(self, reason: So101Error) -> None:
        """Answer the holder's next renewal or command with this."""
        if self._token and (self._revoked is None or self._revoked[0] != self._token):
            self._revoked = self._token, reason

    def release(self, token: str) -> bool:
        """Whether that token held the arm."""
        held = bool(token) and token == self._token
        if held:
            self._token = ""
        return held

    def admit(self, token: str, now: float) -> None:
        """Raise unless a command that carries this token, or none, may move the arm."""
        if is_token(token):
            self.renew(token, now)
        elif self._token:
            raise self._busy()
        elif now < self._muted_until:
            self._muted_until = now + _QUIET_AFTER_STOP
            raise StoppedError(
                "The arm was stopped.", f"Send nothing for {_QUIET_AFTER_STOP} s, then start again."
            )

    def stop(self, now: float) -> None:
        """End any claim, and silence a stream that has none until it pauses."""
        self._token, self._muted_until = "", now + _QUIET_AFTER_STOP

    def lapsed(self, now: float) -> str | None:
        """End an overdue claim. Returns whose it was."""
        if not self._token or now <= self._expires:
            return None
        name, self._token = self.client, ""
        return name

    def _busy(self) -> BusyError:
        return BusyError(
            f"The arm is in use by {self.client or 'a client of arm_controller'}.",
            "Wait for it, cancel its goal, or run 'so101 stop'.",
        )
