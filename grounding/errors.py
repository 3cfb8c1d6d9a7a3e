"""The error that users see."""


class SicError(Exception):
    """Something the user can put right. `code` is stable, and is sent over the protocol."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
