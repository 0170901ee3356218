from ruamel.yaml import YAML

from bench.files import PACKAGE
from bench.stages import reproduce, validate
from tests.workspaces import ROOT, editing_params, read_json

RESULT = "results/reproductions/external-validation.json"


def rows(workspace):
    return [row for table in read_json(workspace / RESULT)["tables"] for row in table["rows"]]


def test_our_figures_stand_beside_the_papers_and_missing_ones_are_null(finished_smoke):
    found = {row["label"]: row for row in rows(finished_smoke)}
    metrics = read_json(finished_smoke / "results/metrics/tiny/seed42/away.json")
    assert found["Messidor-2, QWK"]["paper"] == {"value": 0.455, "value_lo": 0.4, "value_hi": 0.507}
    assert found["Messidor-2, AUC"]["ours"]["value"] == metrics["referable"]["auc"]
    assert found["Test images with a copy in training"]["ours"]["value"] >= 3
    assert found["APTOS QWK, seed 123"]["ours"] is None
    assert found["APTOS QWK, SD"]["ours"]["undefined"] == {"value": "there is only one run"}


def test_the_published_study_fills_every_row_that_has_a_path():
    tables = YAML(typ="safe").load(PACKAGE / "papers/external-validation.yaml")["tables"]
    paths = [path for table in tables for *_, path in table["rows"]]
    assert [x for x, row in zip(paths, rows(ROOT), strict=True) if x and not row["ours"]] == []


def test_a_run_that_the_study_does_not_list_is_not_shown(workspace):
    with editing_params() as params:
        params["runs"]["live"] = []
    validate.run()
    reproduce.run("external-validation")
    assert [row for row in rows(workspace) if "QWK" in row["label"] and row["ours"]] == []
