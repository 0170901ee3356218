"""The one error that users are meant to read."""

from collections.abc import Iterable, Sequence

MOST_LISTED = 10


class InputError(Exception):
    """Bad input. The message names the file, the row or key, and the fix."""


def listing(heading: str, problems: Sequence[str]) -> str:
    """A heading over an indented list, cut short when it is long."""
    lines = list(problems[:MOST_LISTED])
    if len(problems) > MOST_LISTED:
        lines.append(f"... and {len(problems) - MOST_LISTED:,} more")
    return "\n  ".join([f"{heading}:", *lines])


def refuse(heading: str, problems: Sequence[str]) -> None:
    """Raise one error for all of the problems, if there are any."""
    if problems:
        raise InputError(listing(heading, problems))


def unknown(kind: str, name: object, choices: Iterable[str]) -> str:
    return f"unknown {kind} {name!r}; choose from: {', '.join(sorted(choices)) or '(none)'}"
