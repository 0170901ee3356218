"""The external-validation paper's tables, by its own methods, with our figures beside its own."""

from collections.abc import Mapping

from bench import layout
from bench.config.study import Study, seed_of
from bench.datasets.arrays import TRAITS, load_view
from bench.datasets.prepared import ImageIndex, index_path
from bench.imaging.duplicates import Pictures
from bench.papers.duplicate_audit import LOOSE, STRICT, PaperAudit
from bench.papers.published import side_by_side
from bench.results.documents import Document, as_json, read_document, write_document
from bench.stages.graded import GradedCohort
from bench.stats.comparison import Figures, each_run, gap, over_runs, probe_effects
from bench.stats.metrics import headline, metrics
from bench.stats.refitting import refit

_PRIMARY_SEED = 42


def run(paper: str) -> None:
    study = Study.read(layout.STUDY)
    cast = next(cast for name, cast in study.reproductions.items() if name == paper)
    variant = study.variants[cast.variant]
    names = {
        "train": variant.train_on,
        "validation": variant.validate_on,
        "test": cast.test,
        "external": cast.external,
    }
    cohorts = {
        part: GradedCohort(study.cohorts[name].dataset, name, by_image=True)
        for part, name in names.items()
    }
    tested = {part: cohorts[part] for part in ("test", "external")}
    runs = study.runs_of(cast.variant)
    primary = next((name for name in runs if seed_of(name) == _PRIMARY_SEED), None)
    figures = {part: cohort.figures(runs, cohort.among(())) for part, cohort in tested.items()}
    images = read_document(layout.IMAGES)
    audit = PaperAudit(
        {part: cohort.labels for part, cohort in cohorts.items()},
        {part: _thumbnails(study, name) for part, name in names.items()},
    )

    def deduplicated(least: float) -> Document:
        test = cohorts["test"]
        removed = test.among(audit.removed_test_images(least))
        kept = test.figures(runs, removed)
        found: Document = {**audit.counts(least), "gap": gap(figures["external"], kept)}
        if kept:
            found["qwk"] = over_runs(kept["qwk"]).spread()
        if primary and (outputs := test.outputs(primary)) and not removed.all():
            found["primary"] = headline(outputs[~removed], test.reference[~removed])
        return found

    ours = {
        "grades": {part: images["cohorts"][name]["grades"] for part, name in names.items()},
        "images": {x: images["datasets"][study.cohorts[names[x]].dataset] for x in tested},
        "by_run": {x: {k: each_run(v) for k, v in figures[x].items()} for x in tested},
        "seeds": {x: {k: over_runs(v).spread() for k, v in figures[x].items()} for x in tested},
        "gap": gap(figures["external"], figures["test"]),
        "strict": deduplicated(STRICT),
        "loose": deduplicated(LOOSE),
        "flagged": audit.flagged(),
        **(_primary_run(primary, variant.probes, tested) if primary else {}),
    }
    document = {"variant": cast.variant, **side_by_side(paper, as_json(ours))}
    write_document(layout.REPRODUCTIONS / f"{paper}.json", document, bool(study.synthetic))


def _thumbnails(study: Study, cohort: str) -> Pictures:
    index = ImageIndex.read(index_path(study.cohorts[cohort].dataset, cohort))
    return load_view(index, TRAITS)["thumbnail"]


def _primary_run(run: str, probes: tuple[str, ...], tested: Mapping[str, GradedCohort]) -> Document:
    found: Document = {"primary": {}, "refitted": {}, "probes": {probe: {} for probe in probes}}
    figures: dict[str, Figures] = {}
    for part, cohort in tested.items():
        nothing = cohort.among(())
        figures[part] = cohort.figures([run], nothing)
        if (outputs := cohort.outputs(run)) is None:
            continue
        found["primary"][part] = metrics(outputs, cohort.reference)
        found["refitted"][part] = refit(outputs, cohort.reference)
        for probe in probes:
            if probed := cohort.outputs(run, probe):
                effect = probe_effects(cohort.figures([run], nothing, probe), figures[part])["qwk"]
                scores = vars(headline(probed, cohort.reference))
                found["probes"][probe][part] = {**scores, "change": effect.change}
    found["primary"]["gap"] = gap(figures["external"], figures["test"])
    return found
