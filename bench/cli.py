"""The command line. Commands import what they need when they run, which keeps --help quick."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from bench import layout
from bench.console import say
from bench.errors import InputError
from bench.stages.names import SBATCH_VARIABLE, Stage

app = typer.Typer(
    help="Benchmark diabetic-retinopathy models on clinics that they did not train on.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Json = Annotated[bool, Option("--json", help="Print only JSON.")]
Meaning = Literal["grades", "decisions"] | None
_MAP_HELP = "Another scale's value, and its ICDR grade or 'ungradable'. Repeat it for each."


@app.command()
def init(
    folder: Path,
    study: Annotated[
        str, Option(help="demo or smoke (both synthetic), published, or full.")
    ] = "demo",
) -> None:
    """Make a workspace, in which `dvc repro` runs a study."""
    from bench.config.workspace import create_workspace

    create_workspace(folder, study)
    say(f"Made a workspace for the {study} study. Next: cd {shlex.quote(str(folder))} && dvc repro")


@app.command()
def run(
    targets: Annotated[
        list[str] | None, Argument(help="Only these stages, and what they need.")
    ] = None,
    jobs: Annotated[
        int | None,
        Option(min=1, help="Networks to run at once. Default: one a GPU, or 16 under Slurm."),
    ] = None,
    slurm: Annotated[bool, Option("--slurm", help="Submit the heavy stages as jobs.")] = False,
    sbatch: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="For every job, such as time=2:00:00.")
    ] = None,
    gpu_sbatch: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="For jobs that run a network, such as partition=gpu."),
    ] = None,
) -> None:
    """Do what `dvc repro` does, with the stages spread over GPUs or Slurm."""
    from bench.config.load import load_study
    from bench.scheduling.scheduler import run_study
    from bench.scheduling.slurm import Sbatch

    if (sbatch or gpu_sbatch) and not slurm:
        raise InputError("--sbatch and --gpu-sbatch need --slurm")
    load_study()
    options = (
        Sbatch.asked(*(_pairs(x, str.partition) for x in (sbatch, gpu_sbatch))) if slurm else None
    )
    try:
        run_study(targets or (), jobs, options)
    except KeyboardInterrupt:
        say("Interrupted. `drbench run` goes on from the last finished stage or epoch")
        raise


@app.command()
def check(
    folder: Path,
    quick: Annotated[bool, Option("--quick", help="Don't decode the photographs.")] = False,
    json: Json = False,
) -> None:
    """Say which dataset a folder holds, its counts, and all that is wrong with it."""
    from bench.datasets.check import check_folder
    from bench.results.documents import as_json, dumps
    from bench.site.terminal import print_check

    first, *further = checked = check_folder(folder, decode=not quick)
    if json:
        print(dumps(vars(first) | {"further": further}), end="")
    else:
        for each in checked:
            print_check(as_json(each))
    if any(each.problems for each in checked):
        raise typer.Exit(1)


@app.command()
def predict(
    run: Annotated[Path, Argument(help="A run's folder, or in a workspace VARIANT/RUN.")],
    images: Annotated[Path, Argument(help="A folder of JPEG, PNG or TIFF photographs, or one.")],
    out: Annotated[Path, Option(help="The CSV file to write, or for a segmenter the folder.")],
    grad_cam: Annotated[Path | None, Option(help="Write heat maps into this folder.")] = None,
    trust_code: Annotated[bool, Option("--trust-code", help="Run a custom model's code.")] = False,
) -> None:
    """Grade or segment photographs with a trained run."""
    from bench.inference.folders import predict_folder

    predict_folder(run, images, out, grad_cam, trust_code)


@app.command()
def score(
    predictions: Annotated[
        Path, Argument(help="A table: image, and any of predicted, refer, score, p0 to p4.")
    ],
    labels: Annotated[
        Path, Option(help="A table (image, grade, optionally patient), or a dataset's folder.")
    ],
    join: Annotated[Literal["image", "eye", "patient"], Option(help="What one case is.")] = "image",
    rule: Annotated[
        Literal["worst", "complete"] | None, Option(help="How a case's rows become one.")
    ] = None,
    part: Annotated[list[str] | None, Option(help="Score only this part of the labels.")] = None,
    refer_from: Annotated[int, Option(help="The lowest referable grade.")] = 2,
    or_oedema: Annotated[
        bool, Option("--or-oedema", help="Macular oedema is referable too.")
    ] = False,
    predicted: Annotated[Meaning, Option(help="What the column predicted holds.")] = None,
    reference: Annotated[Meaning, Option(help="What the labels' column grade holds.")] = None,
    prediction_map: Annotated[
        list[str] | None, Option(metavar="VALUE=GRADE", help=_MAP_HELP)
    ] = None,
    label_map: Annotated[list[str] | None, Option(metavar="VALUE=GRADE", help=_MAP_HELP)] = None,
    prediction_column: Annotated[
        list[str] | None, Option(metavar="OURS=THEIRS", help="Such as refer=Result.")
    ] = None,
    label_column: Annotated[
        list[str] | None, Option(metavar="OURS=THEIRS", help="Such as grade=Final.")
    ] = None,
    prevalence: Annotated[float | None, Option(help="Give PPV and NPV at this share.")] = None,
    least_sensitivity: Annotated[float | None, Option(help="A floor for its lower bound.")] = None,
    least_specificity: Annotated[float | None, Option(help="A floor for its lower bound.")] = None,
    by: Annotated[
        list[str] | None,
        Option(help="A column to break results down by. Default: all that form groups."),
    ] = None,
    temperature: Annotated[
        float | None, Option(help="Also report calibration at this temperature.")
    ] = None,
    json: Json = False,
    report: Annotated[Path | None, Option(help="Write a page into this folder.")] = None,
) -> None:
    """Evaluate anyone's predictions."""
    from bench import api
    from bench.results.documents import as_json, dumps
    from bench.site.report import introduction, report_tables
    from bench.site.terminal import print_tables

    scored = api.score(
        predictions,
        labels,
        by=by,
        temperature=temperature,
        join=join,
        rule=rule,
        parts=part or (),
        refer_from=refer_from,
        or_oedema=or_oedema,
        predicted=predicted,
        reference=reference,
        prediction_map=_grade_map(prediction_map),
        label_map=_grade_map(label_map),
        prediction_columns=_pairs(prediction_column),
        label_columns=_pairs(label_column),
        prevalence=prevalence,
        least_sensitivity=least_sensitivity,
        least_specificity=least_specificity,
    )
    analysis = scored.as_json()
    if report:
        from bench.site.pages import build_report

        title = f"{predictions.name} against {labels.resolve().name}"
        build_report(report, title, analysis, as_json(scored.curves))
        say(f"Wrote {report / 'index.html'}")
    if json:
        print(dumps(analysis), end="")
    else:
        print_tables(introduction(analysis), report_tables(analysis))


@app.command()
def agree(
    labels: Annotated[
        Path, Argument(help="A table with an image column, and one for each grader.")
    ],
    first: Annotated[str, Argument(help="The first grader's column.")],
    second: Annotated[str, Argument(help="The second grader's column.")],
    label_map: Annotated[list[str] | None, Option(metavar="VALUE=GRADE", help=_MAP_HELP)] = None,
    out: Annotated[Path | None, Option(help="Write the disagreements to this CSV file.")] = None,
    json: Json = False,
) -> None:
    """Give two graders' weighted kappa, and their disagreements to adjudicate."""
    from bench.results.documents import as_json, dumps
    from bench.scoring.graders import agreement, write_disagreements
    from bench.site.terminal import print_agreement

    found = agreement(labels, first, second, _grade_map(label_map))
    if out:
        write_disagreements(out, found)
    if json:
        print(dumps(found), end="")
    else:
        print_agreement(as_json(found), first, second)


@app.command()
def site(
    out: Annotated[Path | None, Option(help="The folder to write. Default: site.")] = None,
    private: Annotated[
        bool, Option("--private", help="Show every dataset's photographs, in site-private.")
    ] = False,
) -> None:
    """Build the site from results/."""
    from bench.site.pages import build_site

    out = out or (layout.PRIVATE_SITE if private else layout.SITE)
    build_site(out, private)
    say(f"Wrote {out / 'index.html'}")


@app.command()
def prune(delete: Annotated[bool, Option("--delete", help="Delete it too.")] = False) -> None:
    """List what is left of runs, datasets and cohorts that params.yaml no longer names."""
    from bench.config.leftovers import leftovers
    from bench.config.load import load_study

    paths = leftovers(load_study())
    for path in paths:
        print(path)
        if delete:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    if not paths:
        say("Nothing is left over")
    elif not delete:
        say("Nothing was deleted. To delete these, add --delete")


@app.command()
def stage(
    name: Stage, item: Annotated[str | None, Argument(help="A dataset, a run or a paper.")] = None
) -> None:
    """Run one stage of the pipeline. DVC calls this."""
    try:
        if SBATCH_VARIABLE in os.environ:
            from bench.scheduling.slurm import run_as_job

            run_as_job(name, item)
        else:
            name.run(item)
    except KeyboardInterrupt:
        say("Interrupted. `dvc repro` goes on from the last finished stage or epoch")
        raise


def main() -> None:
    try:
        app(prog_name="drbench")
    except (InputError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)


def _pairs(
    options: list[str] | None, split: Callable[[str, str], tuple[str, str, str]] = str.rpartition
) -> dict[str, str]:
    if wrong := [option for option in options or [] if "=" not in option]:
        raise InputError(f"{wrong[0]!r} must be two things joined by =")
    pairs = {key: value for key, _, value in (split(x, "=") for x in options or [])}
    if len(pairs) < len(options or []):
        raise InputError(f"one of these is given twice: {', '.join(pairs)}")
    return pairs


def _grade_map(options: list[str] | None) -> dict[str, str | None] | None:
    return {key: None if x == "ungradable" else x for key, x in _pairs(options).items()} or None
