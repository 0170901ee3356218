"""DVC reruns a stage only for the code that dvc.yaml lists, so the list must follow the imports."""

import grimp
import pytest
from ruamel.yaml import YAML

from tests.workspaces import ROOT

STAGES = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]
IMPORTS = grimp.build_graph("bench", cache_dir=None)
# These decide no figure, or reach a stage through its job file.
PLUMBING = ("config", "console", "errors", "files", "layout", "registry", "stages.jobs")
PLAIN_TYPES = ("datasets.manifest", "datasets.prepared", "lesions", "stats.estimate")
IGNORED = tuple(f"bench.{name}." for name in (*PLUMBING, *PLAIN_TYPES))
OTHER_VIEWS = ("imaging.quality", "imaging.spectrum", "imaging.traits")
# Imported on the way, but never called.
UNCALLED = {
    "validate": ("icdr", "stats", "tables"),
    "synthesise": ("imaging.decode",),
    "plan": ("icdr", "stats.inputs", "stats.pixel_counts"),
    "plan-segmenters": ("stats.pixel_counts", "icdr", "stats.inputs"),
    "pool": ("icdr", "stats.inputs"),
    "compare-segmenters": (
        "stats.pixel_counts",
        "icdr",
    ),
    "evaluate-lesions": ("icdr",),
    "train": (*OTHER_VIEWS, "stats.inputs", "stats.pixel_counts"),
    "predict": (
        "stats.agreement",
        "stats.cameras",
        "stats.ordinal",
        "stats.pixel_counts",
        "tables",
    ),
    "train-segmenter": (*OTHER_VIEWS, "icdr", "stats.inputs", "stats.resampling"),
    "segment": ("datasets", "icdr", "stats.inputs"),
    "audit": ("tables",),
    "site": ("stats",),
}


def imported_by(module, found):
    if module not in found and not f"{module}.".startswith(IGNORED):
        found.add(module)
        for other in IMPORTS.find_modules_directly_imported_by(module):
            imported_by(other, found)
    return found


@pytest.mark.parametrize(
    "name", sorted(STAGES.keys() - {"evaluate-recorded", "evaluate-lesions-recorded"})
)
def test_a_stage_depends_on_the_code_that_it_imports(name):
    module = "bench.site.pages" if name == "site" else f"bench.stages.{name.replace('-', '_')}"
    imported = imported_by(module, set())
    imported = {x for x in imported if not IMPORTS.find_children(x)}
    listed = [
        path.removeprefix("${code}/").removesuffix(".py").replace("/", ".")
        for path in STAGES[name].get("do", STAGES[name])["deps"]
    ]
    covered = tuple(f"bench.{x}." for x in (*listed, *UNCALLED.get(name, ())))
    assert sorted(x for x in imported if not f"{x}.".startswith(covered)) == []
