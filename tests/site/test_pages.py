"""The pages, in a real browser."""

import csv
import json
import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bench.site.pages import build_site
from tests.workspaces import ROOT, invoke, read_json

HOSTILE = '=<img src=x onerror="alert(1)"></script><b>bold</b>'
PAGES = [
    "index",
    "seeds",
    "calibration",
    "segmentation",
    "variant-tiny-fused",
    "data",
    "reproduction",
    "methods",
]
PHONE_IN_THE_DARK = {"viewport": {"width": 360, "height": 700}, "color_scheme": "dark"}


def shown(page, name):
    return page.get_by_role("group", name=name, exact=True).filter(visible=True)


def with_interval(document, key):
    low, high = (document[f"{key}_{end}"] for end in ("lo", "hi"))
    return f"{document[key]:.3f}\n{low:.3f} to {high:.3f}".replace("-", "\N{MINUS SIGN}")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_accessible_and_fits_a_phone(finished_smoke, visit, name):
    site = finished_smoke / "site"
    page = visit(site / f"{name}.html", **PHONE_IN_THE_DARK)
    charts = page.locator(".chart").filter(visible=True)
    expect(charts.locator(".cartesianlayer")).to_have_count(charts.count())
    assert page.evaluate("'Plotly' in window") == bool(charts.count())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "synthetic photographs" in page.locator(".notice").inner_text()
    links = re.findall(r'(?:href|src)="([^"#]+)', (site / f"{name}.html").read_text())
    assert [x for x in links if x != "data:," and not (site / x).is_file()] == []

    page.set_viewport_size({"width": 1280, "height": 900})
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        only = {"runOnly": ["color-contrast"]} if scheme == "dark" else {}
        found = (
            Axe()
            .run(page, options={"resultTypes": ["violations"], "preload": False, **only})
            .response["violations"]
        )
        serious = {
            x["id"]: x["nodes"][0]["html"] for x in found if x["impact"] in ("serious", "critical")
        }
        assert serious == {}


def test_the_leaderboard_switches_sorts_and_exports_the_comparisons_figures(finished_smoke, visit):
    variants = read_json(finished_smoke / "results/comparison.json")["variants"]
    page = visit(finished_smoke / "site/index.html")
    for cohort in ("home-test", "away"):
        standing = variants["tiny"]["cohorts"][cohort]
        # A collapsed run's QWK is 0 in every resample, so it has no interval.
        kappa = "0.000" if standing["collapsed"] else with_interval(standing["qwk"], "mean")
        assert kappa in shown(page, "QWK on away").inner_text()

    page.get_by_label("Figure").first.select_option("Referable AUC")
    table = shown(page, "Referable AUC on away")
    areas = {name: x["cohorts"]["away"]["auc"] for name, x in variants.items()}
    assert with_interval(areas["tiny"], "mean") in table.inner_text()
    assert shown(page, "QWK on away").count() == 0
    rising = sorted(areas, key=lambda name: areas[name]["mean"])
    for order in (rising[::-1], rising):
        table.get_by_role("button", name="away").press("Enter")
        assert table.locator("tbody th a").all_inner_texts() == order

    address = page.get_by_role("link", name="CSV of Referable AUC on away").get_attribute("href")
    with (finished_smoke / "site" / address).open(encoding="utf-8") as file:
        assert {
            x["Variant (synthetic data)"]: float(x["away, low"]) for x in csv.DictReader(file)
        } == {k: v["mean_lo"] for k, v in areas.items()}
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    assert "tiny-fused" in Path(download.value.path()).read_text()


def test_the_slider_counts_people(finished_smoke, visit):
    curve = read_json(finished_smoke / "results/curves/tiny-fused/seed42/home-test.json")[
        "referable"
    ]
    page = visit(finished_smoke / "site/calibration.html")
    page.get_by_role("combobox", name="Variant").select_option("tiny-fused")
    page.get_by_role("combobox", name="Cohort").select_option("home-test")
    slider = page.locator(".slider").filter(visible=True)
    slider.locator("[name=point]").fill("7")
    slider.locator("[name=prevalence]").fill("20")
    expected = 200 * (1 - curve["sensitivity"][7]), 800 * (1 - curve["specificity"][7])
    assert [*map(int, slider.locator(".outcome b").all_inner_texts())] == pytest.approx(
        expected, abs=0.5
    )


def test_the_viewer_switches_layers_and_zooms(finished_smoke, visit):
    dice = read_json(finished_smoke / "results/curves/tiny-unet/seed42/away-lesions.json")["HE"][
        "dice_by_image"
    ]
    page = visit(finished_smoke / "site/segmentation.html")
    page.get_by_role("combobox", name="Lesion").select_option("Haemorrhages")
    page.get_by_role("combobox", name="Image", exact=True).select_option("best")
    viewer = page.locator(".viewer").filter(visible=True)
    assert f"Dice {max(dice.values()):.3f}" in viewer.inner_text()
    for layer in viewer.locator("img").all():
        layer.scroll_into_view_if_needed()
        expect(layer).not_to_have_js_property("naturalWidth", 0)
    viewer.get_by_role("checkbox", name="Missed").uncheck()
    assert viewer.locator("img").filter(visible=True).count() == 3
    width = viewer.locator(".layers").bounding_box()["width"]
    viewer.locator("[name=zoom]").fill("4")
    assert viewer.locator(".layers").bounding_box()["width"] == pytest.approx(4 * width, rel=0.05)
    metrics = read_json(finished_smoke / "results/lesions/tiny-unet/seed42/away-lesions.json")
    assert (
        with_interval(metrics["mean"], "aupr")
        in shown(page, "Means over the lesions on away-lesions").inner_text()
    )


def test_the_published_ablations_are_drawn_and_tabled(tmp_path, monkeypatch, visit):
    (tmp_path / "results").symlink_to(ROOT / "results")
    monkeypatch.chdir(tmp_path)
    build_site(Path("site"))
    robust = read_json("results/comparison.json")["variants"]["robust"]
    on_idrid = [x for x in robust["ablations"] if x["cohort"] == "idrid"]
    assert on_idrid

    page = visit("site/variant-robust.html")
    chart = page.get_by_role("img", name=re.compile("^QWK without one part"))
    chart.scroll_into_view_if_needed()
    chart.locator(".point").first.wait_for(state="attached")
    drawn = chart.evaluate("""chart => {
        const {x, y} = chart.data.find(trace => trace.name === "idrid");
        return y.map((row, at) => [chart.layout.yaxis.ticktext[Math.round(row)], x[at]]);
    }""")
    assert drawn == [[x["variant"], x["qwk"]["change"]] for x in on_idrid]

    page.locator(".switch", has_text="Retrained without").get_by_role("combobox").select_option(
        "idrid"
    )
    table = shown(page, "Retrained without one part, on idrid")
    for row, x in zip(table.locator("tbody tr").all_inner_texts(), on_idrid, strict=True):
        assert row.startswith(x["variant"])
        assert with_interval(x["auc"], "probed") in row
    whole = robust["cohorts"]["idrid"]
    for row, run in zip(table.locator("tfoot tr").all_inner_texts(), whole["runs"], strict=True):
        assert with_interval(whole["qwk"]["by_run"], run) in row


def test_every_table_reads_without_a_script(finished_smoke, visit):
    page = visit(finished_smoke / "site/index.html", java_script_enabled=False)
    assert page.locator("table").filter(visible=True).count() == 2
    assert page.locator("select, .chart").filter(visible=True).count() == 0


def test_users_words_stay_text(workspace, visit):
    comparison = read_json("results/comparison.json")
    comparison["title"] = comparison["cohorts"]["away"]["note"] = HOSTILE
    tiny = comparison["variants"]["tiny"]
    tiny |= {"description": HOSTILE, "other_data": [HOSTILE]}
    tiny["cohorts"]["away"]["qwk"]["by_run"] = {HOSTILE: 0.5}
    Path("results/comparison.json").write_text(json.dumps(comparison))
    build_site(Path("site"))
    page = visit("site/index.html")
    assert page.locator("h1").inner_text() == HOSTILE
    assert page.locator("img, b").count() == 0
    page = visit("site/seeds.html")
    page.locator(".chart .point").first.wait_for(state="attached")
    page.evaluate(
        "points => Plotly.Fx.hover(document.querySelector('.chart'), points)",
        [{"curveNumber": 3, "pointNumber": x} for x in (0, 1)],
    )
    assert any(HOSTILE in x for x in page.locator(".hovertext").all_text_contents())


def test_the_report_draws_its_curves_and_names_no_image(finished_smoke, tmp_path, visit):
    predictions = finished_smoke / "results/predictions/tiny/seed42/away.csv"
    invoke(
        "score",
        predictions,
        "--labels",
        finished_smoke / "data/synthetic/away",
        "--report",
        tmp_path,
    )
    page = visit(tmp_path / "index.html")
    expect(page.locator(".chart .cartesianlayer")).to_have_count(6)
    referable = read_json(finished_smoke / "results/metrics/tiny/seed42/away.json")["referable"]
    assert with_interval(referable, "auc") in shown(page, "Screening").inner_text()
    assert "synthetic-0" not in page.content()
