"""One variant's figures over its runs, without the images that it has a copy of."""

from collections.abc import Mapping, Sequence

from bench.config.cohorts import Role
from bench.config.recipe import Variant
from bench.config.runs import short_name_of
from bench.config.study import Study
from bench.results.documents import Document
from bench.stages.graded import GradedCohort
from bench.stages.recorded import datasets_that_differ
from bench.stats.comparison import Figures, ProbeEffect, each_run, gap, over_runs, probe_effects

_MARKS = {
    key: Variant.model_fields[key].default for key in ("floor", "shortened", "post_hoc", "note")
}


class VariantResults:
    def __init__(self, study: Study, name: str, cohorts: Mapping[str, GradedCohort]) -> None:
        self.name = name
        self._study = study
        self.ablation_of = study.variants[name].ablation_of if name in study.variants else None
        self.runs = study.runs_of(name)
        self._cohorts = {x: cohorts[x] for x in study.cohorts_of(name) if x in cohorts}
        seen = study.cohorts_seen_by(name)
        self.leaked = {x: cohort.leaked(seen) for x, cohort in self._cohorts.items()}
        self.figures = {x: figures for x in self._cohorts if (figures := self._figures(x))}

        self.external = [x for x in self.figures if study.is_external(x, name)]
        at_home = [x for x in self.figures if x not in self.external]
        tests = [x for x in at_home if study.cohorts[x].role == Role.IN_DOMAIN_TEST]
        sources = {study.cohorts[x].dataset for x in seen}
        self.in_domain = min(
            tests, key=lambda x: study.cohorts[x].dataset not in sources, default=None
        )

    def describe(
        self, fingerprints: Mapping[str, str], ablations: Sequence["VariantResults"]
    ) -> Document:
        study = self._study
        imported = study.imported.get(self.name)
        return {
            "description": (imported or study.variants[self.name]).description,
            **{key: getattr(study.variants.get(self.name), key, x) for key, x in _MARKS.items()},
            "imported": imported is not None,
            "trained_on": study.datasets_seen_by(self.name),
            "other_data": imported.other_data if imported else (),
            "made_on_another_copy_of": datasets_that_differ(study, self.name, fingerprints),
            "runs": [short_name_of(run) for run in self.runs],
            "in_domain": self.in_domain,
            "cohorts": {cohort: self._standing(cohort) for cohort in self.figures},
            "probes": self._probes(),
            "ablations": [
                {
                    "variant": x.name,
                    "cohort": cohort,
                    "description": study.variants[x.name].description,
                    "runs": [*map(short_name_of, x.runs)],
                    **self._changed_by(x, cohort),
                    "probes": x._probes(cohort),
                }
                for x in ablations
                for cohort in x.figures
                if cohort in self.figures
            ],
            "not_run": [result for x in (self, *ablations) for result in x.not_run()],
        }

    def not_run(self) -> list[str]:
        return [
            f"{run}/{result}"
            for run in self.runs
            for result, (cohort, probe) in self._study.results_of(run).items()
            if cohort in self._cohorts
            and self._cohorts[cohort].images
            and self._cohorts[cohort].outputs(run, probe) is None
        ]

    def _probes(self, only: str | None = None) -> list[Document]:
        return [
            {
                "probe": probe,
                "cohort": cohort,
                "description": self._study.probes[probe].description,
                **effects,
            }
            for cohort, probe in self._study.probes_of(self.name)
            if cohort in self.figures
            and only in (None, cohort)
            and (effects := probe_effects(self._figures(cohort, probe), self.figures[cohort]))
        ]

    def _changed_by(self, ablation: "VariantResults", cohort: str) -> dict[str, ProbeEffect]:
        leaked, graded = self.leaked[cohort] | ablation.leaked[cohort], self._cohorts[cohort]
        return probe_effects(*(graded.figures(x.runs, leaked) for x in (ablation, self)))

    def _figures(self, cohort: str, probe: str | None = None) -> Figures:
        return self._cohorts[cohort].figures(self.runs, self.leaked[cohort], probe)

    def _standing(self, cohort: str) -> Document:
        figures, leaked = self.figures[cohort], self.leaked[cohort]
        external = cohort in self.external
        in_domain = self.figures[self.in_domain] if self.in_domain else {}
        return {
            "external": external,
            "runs": list({run: None for by_run in figures.values() for run in by_run}),
            "n": int((~leaked).sum()),
            "leaked": int(leaked.sum()),
            **{
                name: {**vars(over_runs(by_run).spread()), "by_run": each_run(by_run)}
                for name, by_run in figures.items()
            },
            "ungradable": sum(
                x.ungradable.sum() for x in map(self._cohorts[cohort].answers, self.runs) if x
            ),
            "collapsed": [
                short_name_of(x) for x in self.runs if self._cohorts[cohort].collapsed(x)
            ],
            "gap": gap(figures, in_domain) if external else None,
        }
