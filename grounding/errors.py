"""The error that users see."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class SicError(Exception):
    """Something the user can put right. `code` is stable, and is sent over the protocol."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def first_problem(error: ValidationError) -> str:
    """Says what is wrong without repeating the input, which may hold a typed value."""
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
