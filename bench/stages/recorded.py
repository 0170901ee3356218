"""Whether recorded runs are what the study says they are."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from bench import layout
from bench.config.recipe import Training
from bench.config.runs import variant_of
from bench.config.study import Study
from bench.datasets.prepared import Prepared
from bench.errors import refuse, unknown
from bench.files import digest, file_digest
from bench.results.record import Record, SegmenterRecord
from bench.results.segmentations import features_path
from bench.stages.jobs import LabelledCohort

_HEADING = "These recorded runs do not fit the study"
_ADVICE = "undo the change, give it a name of its own, or make the run live to replace its results"


def check_recorded_runs(study: Study) -> None:
    graders = [x for run in study.runs.recorded for x in _problems(study, run)]
    segmenters = [
        x for run in study.segmenter_runs.recorded for x in _segmenter_problems(study, run)
    ]
    refuse(_HEADING, graders + segmenters)


def check_training_data(study: Study) -> None:
    """The split and the grades must be the record's, or its leaked images would be misjudged."""
    problems = []
    for run in (run for run in study.runs.recorded if variant_of(run) in study.variants):
        record = Record.read(_record_path(run))
        segmenter = record.recipe.features.lesions_from
        for cohort, data in record.data.items():
            if data.labels_fingerprint != Prepared.of(study, cohort).labels().fingerprint:
                problems.append(
                    f"{run} was made with other images or grades in {cohort}; {_ADVICE}"
                )
            if segmenter and data.features_digest not in (None, features_digest(segmenter, cohort)):
                problems.append(
                    f"{run} read other lesions in {cohort} than {segmenter} now finds; {_ADVICE}"
                )
    refuse(_HEADING, problems)


def check_masks(study: Study) -> None:
    """A segmenter's counts are of the masks, so any change to a cohort's makes them stale."""
    problems = []
    for run in study.segmenter_runs.recorded:
        record = SegmenterRecord.read(_segmenter_record_path(run))
        results = study.lesion_results_of(run)
        made_with = {
            (results[x].cohort, then) for x, then in record.segmented.items() if x in results
        }
        made_with |= {
            (k, digest(x.images_fingerprint, x.labels_fingerprint)) for k, x in record.data.items()
        }
        problems += [
            f"{run} was made with other photographs or masks in {cohort}; {_ADVICE}"
            for cohort, then in sorted(made_with)
            if then != LabelledCohort.with_masks(Prepared.of(study, cohort)).fingerprint
        ]
    refuse(_HEADING, problems)


def features_digest(segmenter: str, cohort: str) -> str | None:
    path = features_path(layout.SEGMENTATIONS / segmenter, cohort)
    return file_digest(path) if path.is_file() else None


def datasets_that_differ(study: Study, variant: str, here: Mapping[str, str]) -> list[str]:
    """The datasets of which the variant's runs saw another copy, such as a resized one.

    `here` has each cohort's fingerprint in this workspace.
    """
    if variant not in study.variants:
        return []
    seen = set()
    for run in study.runs_of(variant):
        record = Record.read(_record_path(run))
        seen |= {(name, x.images_fingerprint) for name, x in record.data.items()}
        seen |= {(name, x.images_fingerprint) for name, x in record.predicted.items()}
    return sorted({study.cohorts[name].dataset for name, x in seen if here.get(name, x) != x})


def _record_path(run: str) -> Path:
    return layout.PREDICTIONS / run / layout.RECORD_NAME


def _segmenter_record_path(run: str) -> Path:
    return layout.SEGMENTATIONS / run / layout.RECORD_NAME


def _segmenter_problems(study: Study, run: str) -> Iterator[str]:
    if not (path := _segmenter_record_path(run)).is_file():
        yield f"{run}: {path} is missing; to train it, make it live"
    elif changed := _recipe_changes(
        SegmenterRecord.read(path), run, study.segmenters[variant_of(run)]
    ):
        yield f"{run} was made with another {', '.join(changed)}; {_ADVICE}"


def _recipe_changes(record: Record | SegmenterRecord, run: str, settings: Training) -> list[str]:
    changed = [key for key, value in record.recipe if value != getattr(settings, key)]
    return changed if record.run == run else [*changed, f"name ({record.run})"]


def _problems(study: Study, run: str) -> Iterator[str]:
    if variant_of(run) in study.imported:
        files = sorted((layout.PREDICTIONS / run).glob("*.csv"))
        if not files:
            yield f"{run}: put its predictions in {layout.PREDICTIONS / run}, as COHORT.csv"
        cohorts = study.cohorts_of(variant_of(run))
        for file in files:
            if file.stem not in cohorts:
                yield f"{file}: {unknown('cohort', file.stem, cohorts)}"
    elif not _record_path(run).is_file():
        yield f"{run}: {_record_path(run)} is missing; to train it, make it live"
    elif changed := _changes(study, run):
        yield f"{run} was made with another {', '.join(changed)}; {_ADVICE}"


def _changes(study: Study, run: str) -> list[str]:
    record, name = Record.read(_record_path(run)), variant_of(run)
    probes = {
        f"probe {probe}"
        for cohort, probe in study.probes_of(name)
        if (made := record.predicted.get(layout.result_name(cohort, probe)))
        and made.preprocessing != study.preprocessing_of(name, probe)
    }
    return _recipe_changes(record, run, study.variants[name]) or sorted(probes)
