"""Named functions that params.yaml can choose and configure."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from pydantic import ValidationError, create_model

from bench.config.base import Settings, explain
from bench.config.recipe import Step
from bench.errors import InputError, unknown

Result = TypeVar("Result")


class Registry(Generic[Result]):
    """Functions of one kind. Their keyword-only parameters are their settings."""

    def __init__(self, kind: str, functions: Mapping[str, Callable[..., Result]]) -> None:
        self.kind = kind
        self.functions = functions

    def bind(self, step: Step) -> Callable[..., Result]:
        """The function that the step names, with the step's settings checked and filled in."""
        if step.name not in self.functions:
            raise InputError(unknown(self.kind, step.name, self.functions))
        function = self.functions[step.name]
        try:
            settings = _settings_of(function).model_validate(step.settings)
        except ValidationError as error:
            raise InputError(f"{step.name}: {'; '.join(explain(error))}") from error
        return partial(function, **dict(settings))


def _settings_of(function: Callable[..., object]) -> type[Settings]:
    fields: dict[str, Any] = {
        name: (
            parameter.annotation,
            ... if parameter.default is parameter.empty else parameter.default,
        )
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY
    }
    return create_model("StepSettings", __base__=Settings, **fields)
