"""The whole of params.yaml: which variants, runs and cohorts a workspace computes."""

from pathlib import Path
from typing import NamedTuple

from bench import layout
from bench.config.base import Name, Settings
from bench.config.cohorts import Cohort, Dataset, Pool, Role, SyntheticClinic
from bench.config.recipe import Probe, Steps, Variant
from bench.config.reproductions import Reproductions
from bench.config.runs import Runs, Split, fold_of, split_of, variant_of
from bench.config.segmenter import Segmenter


class Imported(Settings):
    """A model that drbench knows only by its predictions."""

    description: str = ""
    trained_on: tuple[Name, ...]  # each of the study's datasets that trained or tuned it
    other_data: tuple[str, ...] = ()  # and those from outside the study


class Result(NamedTuple):
    cohort: str
    probe: str | None


class LesionResult(NamedTuple):
    cohort: str
    reduced_to: int | None


class Study(Settings):
    code: Path
    title: str
    synthetic: dict[Name, SyntheticClinic]
    datasets: dict[Name, Dataset]
    pools: dict[Name, Pool]
    cohorts: dict[Name, Cohort]
    probes: dict[Name, Probe]
    variants: dict[Name, Variant]
    imported: dict[Name, Imported]
    segmenters: dict[Name, Segmenter]
    reproductions: Reproductions
    runs: Runs
    segmenter_runs: Runs

    @property
    def grading_cohorts(self) -> dict[str, Cohort]:
        return {name: cohort for name, cohort in self.cohorts.items() if not cohort.masks}

    def datasets_of(self, cohort: str) -> tuple[str, ...]:
        source = self.cohorts[cohort].dataset
        return self.pools[source].datasets if source in self.pools else (source,)

    def runs_of(self, name: str) -> list[str]:
        """A variant's or a segmenter's runs, without the folds of cross-validation."""
        runs = *self.runs.all, *self.segmenter_runs.all
        return [run for run in runs if variant_of(run) == name and not self.is_fold(run)]

    def is_fold(self, run: str) -> bool:
        return variant_of(run) in self.variants and fold_of(run) is not None

    def datasets_seen_by(self, variant: str) -> tuple[str, ...]:
        if variant in self.imported:
            seen = self.imported[variant].trained_on
        else:
            seen = tuple(x for y in self.cohorts_seen_by(variant) for x in self.datasets_of(y))
        # Two datasets in one folder, as IDRiD's parts are, come from one clinic.
        paths = {self.datasets[name].path for name in seen}
        return tuple(name for name, dataset in self.datasets.items() if dataset.path in paths)

    def is_external(self, cohort: str, variant: str) -> bool:
        return set(self.datasets_of(cohort)).isdisjoint(self.datasets_seen_by(variant))

    def cohorts_seen_by(self, variant: str) -> tuple[str, ...]:
        """The cohorts whose images trained a variant or its segmenter, or tuned it."""
        if recipe := self.variants.get(variant):
            run = recipe.features.lesions_from
            segmenters = [self.segmenters[variant_of(run)].train_on] if run else []
            return recipe.train_on, recipe.validate_on, *recipe.lesion_stage_cohorts, *segmenters
        return tuple(
            name
            for name, cohort in self.cohorts.items()
            if cohort.dataset in self.imported[variant].trained_on
            and cohort.role in (Role.TRAIN, Role.VALIDATION)
        )

    def borrowed_by(self, variant: str) -> list[str]:
        """The test cohorts with images that may train a part of the variant."""
        seen = self.cohorts_seen_by(variant) if variant in self.variants else ()
        lent = [self.cohorts[x] for x in seen if self.cohorts[x].may_train]
        return [name for name, cohort in self.cohorts.items() if any(map(cohort.overlaps, lent))]

    def cohorts_of(self, name: str, masks: bool = False) -> tuple[str, ...]:
        """The cohorts that a variant or a segmenter lists, or else all but training ones."""
        settings = self.variants.get(name) or self.segmenters.get(name)
        listed = settings.cohorts if settings else None
        if listed is None:
            listed = tuple(x for x, cohort in self.cohorts.items() if cohort.role != Role.TRAIN)
            listed = tuple(x for x in listed if x not in self.borrowed_by(name))
        return tuple(x for x in listed if self.cohorts[x].masks == masks)

    def masked_cohorts_of(self, run: str) -> tuple[str, ...]:
        """Where a grader's Grad-CAM is scored."""
        trained_here = variant_of(run) in self.variants and not self.is_fold(run)
        return self.cohorts_of(variant_of(run), masks=True) if trained_here else ()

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

    def results_of(self, run: str) -> dict[str, Result]:
        """What a grader's run predicts, by name. A fold predicts only the images it held out."""
        variant = variant_of(run)
        if self.is_fold(run):
            return {layout.HELD_OUT: Result(self.variants[variant].train_on, None)}
        results = [
            *((cohort, None) for cohort in self.cohorts_of(variant)),
            *self.probes_of(variant),
        ]
        return {layout.result_name(*result): Result(*result) for result in results}

    def lesion_results_of(self, run: str) -> dict[str, LesionResult]:
        """What a segmenter's run is counted on, by name."""
        segmenter = self.segmenters[variant_of(run)]
        cohorts = {x: x for x in self.cohorts_of(variant_of(run), masks=True)}
        if split_of(run) != Split.ALL:
            cohorts = {layout.HELD_OUT: segmenter.train_on, **cohorts}
        return {
            layout.result_name(name, f"retina-{size}px" if size else None): LesionResult(
                cohort, size
            )
            for size in (None, *segmenter.reduced_to)
            for name, cohort in cohorts.items()
        }

    def cohorts_measured_by(self, run: str) -> dict[str, int]:
        """The cohorts in which some variant reads the lesions that a segmenter's run finds.

        With each is the shorter side of the smallest photograph whose lesions would be read.
        """
        read = [
            (cohort, x.features.least_side)
            for name, x in self.variants.items()
            if x.features.lesions_from == run
            for cohort in (
                *(x.lesion_stage_cohorts or (x.train_on, x.validate_on)),
                *self.cohorts_of(name),
                *self.cohorts_of(name, masks=True),
            )
        ]
        return {cohort: min(side for x, side in read if x == cohort) for cohort, _ in read}
