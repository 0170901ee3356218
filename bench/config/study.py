"""The whole of params.yaml: which variants, runs and cohorts a workspace computes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, NonNegativeInt, PositiveInt, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from bench import layout
from bench.config.base import NAME_PATTERN, Name, Settings, explain
from bench.config.recipe import Probe, Steps, Variant
from bench.errors import InputError, listing, refuse, unknown

_SEED_RUN = re.compile(r".*/seed(\d{1,9})")


def _check_run(run: str) -> str:
    if not re.fullmatch(f"{NAME_PATTERN}/{NAME_PATTERN}", run):
        raise ValueError(f"{run!r} must be written VARIANT/RUN, such as paper-b0/seed42")
    return run


RunName = Annotated[str, AfterValidator(_check_run)]


def variant_of(run: str) -> str:
    return run.partition("/")[0]


def seed_of(run: str) -> int | None:
    match = _SEED_RUN.fullmatch(run)
    return int(match[1]) if match else None


class Role(StrEnum):
    TRAIN = "train"
    VALIDATION = "validation"
    IN_DOMAIN_TEST = "in-domain-test"
    SHIFTED_VALIDATION = "shifted-validation"
    EXTERNAL_TEST = "external-test"


class SyntheticClinic(Settings):
    camera: Literal["home", "away"]
    seed: NonNegativeInt
    size: PositiveInt
    patients: dict[Name, PositiveInt]  # by part


class Dataset(Settings):
    reader: str
    path: Path


class Cohort(Settings):
    dataset: Name
    role: Role
    parts: tuple[str, ...] | None = None  # None takes the whole dataset


class Imported(Settings):
    """A model that drbench knows only by its predictions."""

    description: str = ""
    trained_on: tuple[Name, ...]  # each of the study's datasets that trained or tuned it
    other_data: tuple[str, ...] = ()  # and those from outside the study


class Reproduction(Settings):
    """What plays each part in the external-validation paper."""

    variant: Name
    test: Name
    external: Name


class Runs(Settings):
    live: tuple[RunName, ...]
    recorded: tuple[RunName, ...]

    @property
    def all(self) -> tuple[str, ...]:
        return self.recorded + self.live


class Study(Settings):
    code: Path
    title: str
    synthetic: dict[Name, SyntheticClinic]
    datasets: dict[Name, Dataset]
    cohorts: dict[Name, Cohort]
    probes: dict[Name, Probe]
    variants: dict[Name, Variant]
    imported: dict[Name, Imported]
    reproductions: dict[Literal["external-validation"], Reproduction]
    runs: Runs

    def runs_of(self, variant: str) -> list[str]:
        return [run for run in self.runs.all if variant_of(run) == variant]

    def datasets_seen_by(self, variant: str) -> tuple[str, ...]:
        if variant in self.imported:
            return self.imported[variant].trained_on
        return tuple({self.cohorts[name].dataset: None for name in self.cohorts_seen_by(variant)})

    def cohorts_seen_by(self, variant: str) -> tuple[str, ...]:
        """The cohorts whose images trained a variant or chose its epoch."""
        if variant in self.variants:
            return self.variants[variant].train_on, self.variants[variant].validate_on
        return tuple(
            name
            for name, cohort in self.cohorts.items()
            if cohort.dataset in self.imported[variant].trained_on
            and cohort.role in (Role.TRAIN, Role.VALIDATION)
        )

    def cohorts_of(self, variant: str) -> tuple[str, ...]:
        """The cohorts that a variant predicts: those it lists, or else all but training ones."""
        if variant in self.variants and (listed := self.variants[variant].cohorts) is not None:
            return listed
        return tuple(name for name, cohort in self.cohorts.items() if cohort.role != Role.TRAIN)

    def probes_of(self, variant: str) -> list[tuple[str, str]]:
        """Each (cohort, probe) that a variant predicts."""
        probes = self.variants[variant].probes if variant in self.variants else ()
        return [
            (cohort, probe)
            for probe in probes
            for cohort in self.probes[probe].cohorts
            if cohort in self.cohorts_of(variant)
        ]

    def preprocessing_of(self, variant: str, probe: str | None = None) -> Steps:
        steps = self.variants[variant].preprocessing
        return steps if probe is None else self.probes[probe].applied_to(steps)

    def results_of(self, variant: str) -> list[tuple[str, str | None]]:
        """Each (cohort, probe or None) for which a run of the variant has predictions."""
        return [*((cohort, None) for cohort in self.cohorts_of(variant)), *self.probes_of(variant)]


def load_study(path: Path = layout.PARAMS) -> Study:
    """Read params.yaml, and check that its parts fit together."""
    if not path.is_file():
        raise InputError(f"there is no {path} here; make a workspace with `drbench init`")
    try:
        # YAML 1.2, as DVC reads it: 1e-4 is a number, and a repeated key is an error.
        study = Study.model_validate(YAML(typ="safe").load(path))
    except YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error
    except ValidationError as error:
        raise InputError(listing(f"Correct {path}", explain(error))) from error
    refuse(f"Correct {path}", list(_unknown_names(study)))
    refuse(f"Correct {path}", [*_leaks(study), *_misfits(study)])
    return study


def _unknown_names(study: Study) -> Iterator[str]:
    def check(key: str, kind: str, names: Iterable[str], known: Collection[str]) -> Iterator[str]:
        return (f"{key}: {unknown(kind, name, known)}" for name in names if name not in known)

    yield from check("synthetic", "dataset", study.synthetic, study.datasets)
    for name, cohort in study.cohorts.items():
        yield from check(f"cohorts.{name}", "dataset", [cohort.dataset], study.datasets)
    for name, probe in study.probes.items():
        yield from check(f"probes.{name}", "cohort", probe.cohorts, study.cohorts)
    for name, variant in study.variants.items():
        key = f"variants.{name}"
        cohorts = [variant.train_on, variant.validate_on, *(variant.cohorts or ())]
        yield from check(key, "cohort", cohorts, study.cohorts)
        yield from check(key, "probe", variant.probes, study.probes)
        steps = {step.name for step in variant.preprocessing}
        for probe_name in sorted(set(variant.probes) & set(study.probes)):
            removed = study.probes[probe_name].without
            yield from check(f"probes.{probe_name}.without", f"step of {name}", removed, steps)
    for name, model in study.imported.items():
        yield from check(f"imported.{name}.trained_on", "dataset", model.trained_on, study.datasets)
    for paper, parts in study.reproductions.items():
        key = f"reproductions.{paper}"
        yield from check(key, "variant", [parts.variant], study.variants)
        yield from check(key, "cohort", [parts.test, parts.external], study.cohorts)
    yield from check("runs.live", "variant", map(variant_of, study.runs.live), study.variants)
    recorded = map(variant_of, study.runs.recorded)
    yield from check("runs.recorded", "variant", recorded, [*study.variants, *study.imported])


def _leaks(study: Study) -> Iterator[str]:
    """Ways for a test image to reach training or the choice of an epoch."""
    for name, variant in study.variants.items():
        if study.cohorts[variant.train_on].role != Role.TRAIN:
            yield f"variants.{name}.train_on: choose a cohort whose role is train"
        if study.cohorts[variant.validate_on].role != Role.VALIDATION:
            yield f"variants.{name}.validate_on: choose a cohort whose role is validation"
    for name, cohort in study.cohorts.items():
        for other_name, other in study.cohorts.items():
            if name >= other_name or cohort.dataset != other.dataset or cohort.role == other.role:
                continue
            if cohort.parts is None or other.parts is None or set(cohort.parts) & set(other.parts):
                yield f"cohorts: {name} and {other_name} share images; give them different parts"


def _misfits(study: Study) -> Iterator[str]:
    for run, count in Counter(study.runs.all).items():
        if count > 1:
            yield f"runs: {run} is listed {count} times; a run is either live or recorded, once"
    for run in study.runs.live:
        if seed_of(run) is None:
            yield f"runs.live: name {run} after its seed, such as {variant_of(run)}/seed42"
    for name in study.synthetic:
        if study.datasets[name].path != (path := layout.SYNTHETIC / name):
            yield f"datasets.{name}.path: this synthetic clinic is written to {path}"
    for name in study.imported:
        if name in study.variants:
            yield f"imported.{name}: a variant has this name too; rename one of them"
