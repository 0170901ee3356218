import pytest

from bench.config.load import load_study
from bench.config.workspace import STUDIES, create_workspace
from bench.errors import InputError
from bench.stages import validate
from tests.workspaces import ROOT, contents


@pytest.mark.parametrize("study", STUDIES)
def test_every_preset_validates(tmp_path, monkeypatch, study):
    create_workspace(tmp_path, study)
    monkeypatch.chdir(tmp_path)
    if not load_study().synthetic:
        for dataset in load_study().datasets.values():
            (dataset.path / "download").mkdir(parents=True)
    validate.run()
    assert {path.stem for path in tmp_path.glob("build/datasets/*")} == set(load_study().datasets)


def test_the_published_preset_retrains_every_published_run(tmp_path):
    create_workspace(tmp_path, "published")
    root, copy = load_study(ROOT / "params.yaml"), load_study(tmp_path / "params.yaml")
    assert (copy.runs.live, copy.runs.recorded) == (root.runs.all, ())
    assert copy.variants == root.variants


@pytest.mark.parametrize("name", ["params.yaml", "site/index.html", "models/mine.pt"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="would overwrite"):
        create_workspace(tmp_path, "smoke")
    assert contents(tmp_path) == {name: b"mine"}


def test_an_unknown_study_gets_the_choices(tmp_path):
    with pytest.raises(InputError, match="choose from: demo, published, smoke"):
        create_workspace(tmp_path, "dmeo")
