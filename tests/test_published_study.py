"""The committed results, which need neither datasets nor weights to check."""

from pathlib import Path

import pytest

from bench import layout
from bench.config.load import load_study
from bench.results.predictions import read_predictions
from bench.results.record import Record, SegmenterRecord
from bench.results.segmentations import CohortCounts
from bench.site import leaderboard
from bench.site.pages import build_site
from bench.site.results import Results
from bench.stages.recorded import check_recorded_runs
from tests.workspaces import ROOT, contents, read_json


@pytest.fixture(autouse=True)
def at_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


def test_every_recorded_run_opens_whole_and_matches_its_recipe():
    study = load_study()
    check_recorded_runs(study)
    cohorts = read_json(layout.IMAGES)["cohorts"]
    for run in study.runs.recorded:
        provenance = Record.read(layout.PREDICTIONS / run / layout.RECORD_NAME).provenance
        assert provenance.commit
        assert not provenance.uncommitted_changes
        for result, (cohort, _) in study.results_of(run).items():
            path = layout.PREDICTIONS / run / f"{result}.csv"
            predictions = read_predictions(path)
            outputs = predictions.answers_for(predictions.images, predictions.images).outputs
            assert len(outputs.grade) == cohorts[cohort]["images"]


def test_the_comparison_covers_every_run():
    variants = read_json(layout.COMPARISON)["variants"]
    compared = {f"{name}/{run}" for name in variants for run in variants[name]["runs"]}
    ablations = [x for variant in variants.values() for x in variant["ablations"]]
    compared |= {f"{x['variant']}/{run}" for x in ablations for run in x["runs"]}
    assert compared == set(load_study().runs.all)


def test_the_readme_repeats_the_leaderboard():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    table = leaderboard.standings(Results(), "messidor2")
    columns = [
        table.header.index(x)
        for x in ("Variant", "Runs", "In-domain", "messidor2", "Sensitivity", "Specificity")
    ]
    for row in [*table.rows, *(row for row in table.aside if row[0].link)]:
        name, runs, at_home, away, *screening = (row[at] for at in columns)
        kappas = [f"{cell.text} ({cell.detail})" for cell in (at_home, away)]
        cells = [f"`{name.text}`", runs.text, *kappas, *(cell.text for cell in screening)]
        assert f"| {' | '.join(cells)} |" in readme


def test_the_readmes_chart_is_of_these_results():
    chart = (ROOT / "docs/leaderboard.svg").read_text(encoding="utf-8")
    assert "<image" not in chart
    for name, variant in leaderboard.ranked(Results().comparison, "messidor2").items():
        assert f"{leaderboard.mean_of(variant, 'messidor2'):.2f} {name}<" in chart


def test_every_recorded_segmenter_opens_whole():
    study = load_study()
    for run in study.segmenter_runs.recorded:
        record = SegmenterRecord.read(layout.SEGMENTATIONS / run / layout.RECORD_NAME)
        assert record.provenance.commit
        assert not record.provenance.uncommitted_changes
        for result in study.lesion_results_of(run):
            counts = CohortCounts.read(layout.SEGMENTATIONS / run / f"{result}.json")
            assert tuple(counts.lesions) == record.recipe.lesions
    assert set(Results().segmenters["runs"]) == set(study.segmenter_runs.all)


def test_a_clone_builds_the_published_site_with_no_photograph(tmp_path, monkeypatch):
    for name in ("results", "params.yaml"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    build_site(Path("site"))
    files = contents("site")
    assert not any(name.endswith(".jpg") for name in files)
    first_messidor_image = read_predictions(
        layout.PREDICTIONS / "paper-b0/seed42/messidor2.csv"
    ).images[0]
    assert not any(first_messidor_image.encode() in content for content in files.values())
    assert b"misses" in files["index.html"]
