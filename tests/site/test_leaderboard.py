import copy

from bench.site import leaderboard
from bench.site.results import Results
from tests.workspaces import ROOT


def test_ranks_give_their_range_and_their_change_and_floors_and_post_hoc_recipes_have_none(
    workspace,
):
    results = Results()
    tiny = results.variants.pop("tiny")
    results.variants.clear()
    for name, at_home, away in (
        ("a", 0.7, 0.6),
        ("b", 0.9, 0.5),
        ("c", 0.8, 0.1),
        ("floor", 1, 0.9),
        ("late", 1, 0.8),
    ):
        variant = results.variants[name] = copy.deepcopy(tiny) | {
            "floor": name == "floor",
            "post_hoc": name == "late",
        }
        variant["cohorts"]["home-test"]["qwk"]["mean"] = at_home
        variant["cohorts"]["away"]["qwk"]["mean"] = away
    results.comparison["pairs"]["away"]["qwk"] = [
        {"first": first, "second": second, "distinguishable": second != "b"}
        for first, second in (("floor", "a"), "ab", "ac", "bc")
    ]
    table = leaderboard.standings(results, "away")
    assert [(row[0].text, row[1].text, row[1].detail, row[5].value) for row in table.rows] == [
        ("a", "1", "1 to 2", 2),
        ("b", "2", "1 to 2", -1),
        ("c", "3", "", -1),
    ]
    assert [(row[0].badges[0], row[1].text) for row in table.aside] == [
        ("floor", ""),
        ("post hoc", ""),
    ]
    assert leaderboard.finding(results.comparison).startswith(
        "The best of 3 variants, a, scores a QWK of 0.70 on home-test, and 0.60"
    )


def test_a_cost_that_leaves_out_a_segmenter_says_so(workspace):
    table = leaderboard.standings(Results(), "away")
    costs = {row[0].text: row[table.header.index("Cost, GMAC")].detail for row in table.rows}
    assert costs["tiny"].endswith("M weights")
    assert costs["tiny-fused"] == "+ a segmenter"


def test_a_cohort_that_trained_a_variant_is_not_external_even_if_it_was_not_predicted(monkeypatch):
    monkeypatch.chdir(ROOT)
    table = leaderboard.standings(Results(), "messidor2")
    idrid = {row[0].text: row[table.header.index("idrid")].text for row in table.rows}
    assert (idrid["robust-lesion"], idrid["paper-b0-fft"]) == ("not external", "not run")
