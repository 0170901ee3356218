"""Results as JSON files.

An estimate `qwk` becomes `qwk`, `qwk_lo` and `qwk_hi`. An undefined one is null, and the reason
stands beside it under `undefined`.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bench.errors import InputError
from bench.files import write_text
from bench.results import FORMAT_VERSION
from bench.stats.estimate import Estimate

Document = dict[str, Any]

# Few enough digits that the last bits of another machine's arithmetic change no file.
_SIGNIFICANT_DIGITS = 6
_LIST_OF_NUMBERS = re.compile(r"\[\n[-+\d\s.,e]*\]")


def as_json(value: object) -> Any:
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        return _as_object(value)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if isinstance(value, float):
        return float(f"{round(value, 12):.{_SIGNIFICANT_DIGITS}g}") + 0.0
    return value


def dumps(content: object, **header: object) -> str:
    document = {"format": FORMAT_VERSION, **header, **as_json(content)}
    text = json.dumps(document, indent=1, allow_nan=False)
    return _LIST_OF_NUMBERS.sub(lambda numbers: "".join(numbers[0].split()), text) + "\n"


def write_document(path: Path, content: object, synthetic: bool) -> None:
    write_text(path, dumps(content, synthetic=synthetic))


def read_document(path: Path) -> Document:
    if not path.is_file():
        raise InputError(f"{path} is missing; run `dvc repro` in a workspace to make it")
    try:
        document: Document = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(
            f"{path} is damaged ({error}); run `dvc repro` to make it again"
        ) from error
    if document.get("format") != FORMAT_VERSION:
        raise InputError(
            f"{path} has format {document.get('format')}, and this drbench reads format "
            f"{FORMAT_VERSION}; upgrade drbench"
        )
    return document


def _as_object(fields: Mapping[str, object]) -> Document:
    document: Document = {}
    reasons = {}
    for name, value in fields.items():
        if not isinstance(value, Estimate):
            document[name] = as_json(value)
            continue
        document[name] = as_json(value.value)
        if value.interval:
            document[f"{name}_lo"], document[f"{name}_hi"] = as_json(value.interval)
        if value.reason:
            reasons[name] = value.reason
    return document | ({"undefined": reasons} if reasons else {})
