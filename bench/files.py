"""Atomic writes and content hashes."""

import errno
import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.errors import InputError

PACKAGE = Path(__file__).parent


@contextmanager
def atomic(path: Path, cached: bool = False) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` only if the block succeeds.

    A `cached` file that another job wrote meanwhile is the same, and stays: on a network disk,
    replacing it would break that job's memory map.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not the process id, which two hosts that share a disk can have in common.
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        if not (cached and path.exists()):
            partial.replace(path)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise InputError(
            f"the disk is full, so {path} was not written; make room, and run this again"
        ) from error
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def save_array(path: Path, array: NDArray[Any], cached: bool = False) -> None:
    with atomic(path, cached) as partial, partial.open("wb") as file:
        np.save(file, array)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*values: object) -> str:
    """A short hash of JSON-like values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def code_digest(*patterns: str) -> str:
    """A short hash of the package's source files that match the patterns."""
    return digest([file_digest(file) for glob in patterns for file in sorted(PACKAGE.glob(glob))])
