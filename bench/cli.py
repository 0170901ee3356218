"""The command line. Commands import what they need when they run, which keeps --help quick."""

import importlib
import sys
from enum import StrEnum
from typing import Annotated

import typer

from bench.console import say
from bench.errors import InputError

app = typer.Typer(
    help="Benchmark diabetic-retinopathy models on clinics that they did not train on.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class Stage(StrEnum):
    VALIDATE = "validate"
    PREPARE = "prepare"
    PLAN = "plan"
    TRAIN = "train"
    PREDICT = "predict"


@app.callback()
def _() -> None:
    pass


@app.command()
def stage(
    name: Stage, item: Annotated[str | None, typer.Argument(help="A dataset or a run.")] = None
) -> None:
    """Run one stage of the pipeline. DVC calls this."""
    importlib.import_module(f"bench.stages.{name}").run(*([item] if item else []))


def main() -> None:
    try:
        app(prog_name="drbench")
    except (InputError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)
