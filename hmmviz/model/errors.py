"""What bad input raises."""

from collections.abc import Sequence


class InputError(ValueError):
    """Bad input. Its message is a sentence for the user; any other exception is a fault of ours."""


class ModelError(InputError):
    """The names or tables do not make a model."""


class ImpossibleSequence(InputError):
    """No path explains the observations. `position` counts from 1; one past the last means that none can end."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


def quoted(text: object, width: int = 40) -> str:
    """Somebody's text inside a message, cut short if it is long."""
    whole = " ".join(str(text)[: 2 * width].splitlines())
    return f"“{whole}”" if len(whole) <= width else f"“{whole[:width]}…”"


def all_quoted(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(map(quoted, names[:most])) + f" and {len(names) - most} more" * (len(names) > most)
