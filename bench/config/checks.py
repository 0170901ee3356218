"""Whether a study's parts fit together."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from bench import layout
from bench.config.cohorts import Role
from bench.config.reproductions import casts
from bench.config.runs import FOLDS, Split, fold_of, seed_of, short_name_of, split_of, variant_of
from bench.config.study import Study
from bench.errors import unknown


def problems(study: Study) -> list[str]:
    """Unknown names come alone, since the other checks look names up."""
    return list(_unknown_names(study)) or [*_leaks(study), *_wrong_kinds(study), *_misfits(study)]


def _unknown_names(study: Study) -> Iterator[str]:
    def check(key: str, kind: str, names: Iterable[str], known: Collection[str]) -> Iterator[str]:
        return (f"{key}: {unknown(kind, name, known)}" for name in names if name not in known)

    yield from check("synthetic", "dataset", study.synthetic, study.datasets)
    for name, cohort in study.cohorts.items():
        yield from check(
            f"cohorts.{name}", "dataset", [cohort.dataset], [*study.datasets, *study.pools]
        )
    for name, pool in study.pools.items():
        yield from check(f"pools.{name}", "dataset", pool.datasets, study.datasets)
    for name, probe in study.probes.items():
        yield from check(f"probes.{name}", "cohort", probe.cohorts, study.cohorts)
    for name, variant in study.variants.items():
        key = f"variants.{name}"
        cohorts = [variant.train_on, variant.validate_on, *(variant.cohorts or ())]
        cohorts += variant.lesion_stage_cohorts
        yield from check(key, "cohort", cohorts, study.cohorts)
        yield from check(key, "probe", variant.probes, study.probes)
        whole = [x for x, other in study.variants.items() if not other.ablation_of]
        yield from check(
            f"{key}.ablation_of", "variant", filter(None, [variant.ablation_of]), whole
        )
        if run := variant.features.lesions_from:
            yield from check(f"{key}.features", "segmenter", [variant_of(run)], study.segmenters)
            if name in map(variant_of, study.runs.all):
                yield from check(
                    f"{key}.features", "segmenter run", [run], study.segmenter_runs.all
                )
        steps = {step.name for step in variant.preprocessing}
        for probe_name in sorted(set(variant.probes) & set(study.probes)):
            removed = study.probes[probe_name].without
            yield from check(f"probes.{probe_name}.without", f"step of {name}", removed, steps)
    for name, segmenter in study.segmenters.items():
        cohorts = [segmenter.train_on, *(segmenter.cohorts or ())]
        yield from check(f"segmenters.{name}", "cohort", cohorts, study.cohorts)
    for name, model in study.imported.items():
        yield from check(f"imported.{name}.trained_on", "dataset", model.trained_on, study.datasets)
    for paper, cast in casts(study.reproductions).items():
        key = f"reproductions.{paper}"
        yield from check(key, "variant", cast.variants, study.variants)
        yield from check(key, "segmenter", cast.segmenters, study.segmenters)
        cohorts = [cast.test, cast.external, *filter(None, [cast.lesion_test])]
        yield from check(key, "cohort", cohorts, study.cohorts)
    yield from check("runs.live", "variant", map(variant_of, study.runs.live), study.variants)
    recorded = map(variant_of, study.runs.recorded)
    yield from check("runs.recorded", "variant", recorded, [*study.variants, *study.imported])
    segmenters = map(variant_of, study.segmenter_runs.all)
    yield from check("segmenter_runs", "segmenter", segmenters, study.segmenters)


def _leaks(study: Study) -> Iterator[str]:
    """Ways for a test image to reach training or the choice of an epoch."""
    for name, variant in study.variants.items():
        if study.cohorts[variant.train_on].role != Role.TRAIN:
            yield f"variants.{name}.train_on: choose a cohort whose role is train"
        if study.cohorts[variant.validate_on].role != Role.VALIDATION:
            yield f"variants.{name}.validate_on: choose a cohort whose role is validation"
        if (fit_on := variant.features.fit_on) and not study.cohorts[fit_on].lends_grades:
            yield (
                f"variants.{name}.features.fit_on: choose a cohort without masks whose role is "
                "train, or that has `may_train: true`"
            )
        validating = Role.VALIDATION, Role.SHIFTED_VALIDATION
        if (fixes := variant.features.threshold_on) and study.cohorts[fixes].role not in validating:
            yield f"variants.{name}.features.threshold_on: choose a validation cohort"
        for borrowed in sorted(set(study.borrowed_by(name)) & set(variant.cohorts or ())):
            yield f"variants.{name}.cohorts: leave out {borrowed}, which trains it"
    for name, segmenter in study.segmenters.items():
        if study.cohorts[segmenter.train_on].role != Role.TRAIN:
            yield f"segmenters.{name}.train_on: choose a cohort whose role is train"
        if segmenter.train_on in (segmenter.cohorts or ()):
            yield f"segmenters.{name}.cohorts: leave out {segmenter.train_on}, which trains it"
    for name, cohort in study.cohorts.items():
        for other_name, other in study.cohorts.items():
            if name < other_name and cohort.role != other.role and cohort.overlaps(other):
                yield f"cohorts: {name} and {other_name} share images; give them different parts"


def _wrong_kinds(study: Study) -> Iterator[str]:
    for name, variant in study.variants.items():
        for cohort in (variant.train_on, variant.validate_on, *variant.lesion_stage_cohorts):
            if study.cohorts[cohort].masks:
                yield f"variants.{name}: {cohort} has `masks: true`, and so is for segmenters"
    for name, segmenter in study.segmenters.items():
        for cohort in (segmenter.train_on, *(segmenter.cohorts or ())):
            if not study.cohorts[cohort].masks:
                yield f"segmenters.{name}: {cohort} must be a cohort with `masks: true`"


def _misfits(study: Study) -> Iterator[str]:
    for run, count in Counter(study.runs.all + study.segmenter_runs.all).items():
        if count > 1:
            yield f"runs: {run} is listed {count} times; a run is either live or recorded, once"
    for run in study.runs.live:
        if fold_of(run) is None and (seed_of(run) is None or split_of(run) != Split.LAST):
            yield f"runs.live: name {run} after its seed, as in seed42, or fold0 to fold{FOLDS - 1}"
    for run in filter(study.is_fold, study.runs.live):
        if study.variants[variant_of(run)].features.fit_on:
            yield f"runs.live: {run} is a fold, and a variant with fit_on has none"
    for name, variant in study.variants.items():
        for run in study.runs_of(name) if variant.ablation_of else ():
            if (whole := f"{variant.ablation_of}/{short_name_of(run)}") not in study.runs.all:
                yield f"runs: the ablation {run} is paired with {whole}; list that run too"
    for run in study.segmenter_runs.all:
        if seed_of(run) is None:
            yield f"segmenter_runs: name {run} like seed42, seed42-random or seed42-all"
    if layout.HELD_OUT in study.cohorts:
        yield f"cohorts.{layout.HELD_OUT}: segmenters' results use this name; choose another"
    for name in study.synthetic:
        if study.datasets[name].path != (path := layout.SYNTHETIC / name):
            yield f"datasets.{name}.path: this synthetic clinic is written to {path}"
    for name, count in Counter([*study.variants, *study.segmenters, *study.imported]).items():
        if count > 1:
            yield f"{name}: variants, segmenters and imported models need names of their own"
    for name, pool in study.pools.items():
        if name in study.datasets:
            yield f"pools.{name}: a dataset has this name too; rename one of them"
        if len(set(pool.datasets)) < len(pool.datasets):
            yield f"pools.{name}: name each dataset once"
