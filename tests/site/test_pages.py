"""The pages, in a real browser."""

import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright

from bench.errors import InputError
from bench.site.pages import build_site
from tests.workspaces import contents, drbench, read_json

HOSTILE = '<img src=x onerror="alert(1)"></script><b>bold</b>'


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("needs Chromium, on the path or from `playwright install chromium`")
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a file, and fails the test on any error or any request beyond the disk."""
    page, problems = browser.new_page(offline=True), []
    page.on("pageerror", problems.append)
    page.on("requestfailed", problems.append)
    page.on("console", lambda message: message.type == "error" and problems.append(message))
    page.on("request", lambda request: request.url.startswith("http") and problems.append(request))
    yield lambda path: (page.goto(Path(path).resolve().as_uri()), page)[1]
    page.close()
    assert problems == []


def test_the_leaderboard_shows_the_comparisons_figures(finished_smoke, visit):
    page = visit(finished_smoke / "site/index.html")
    away = read_json(finished_smoke / "results/comparison.json")["variants"]["tiny"]["cohorts"][
        "away"
    ]
    row = page.get_by_role("region", name="away").locator("tbody tr").inner_text()
    assert "{mean:.3f}\n{mean_lo:.3f} to {mean_hi:.3f}".format(**away["auc"]) in row
    assert page.locator(".chart .point").count() == 2

    for link in ("Reproduction", "Leaderboard"):
        page.get_by_role("link", name=link).click()
        assert "synthetic photographs" in page.locator(".notice").inner_text()


@pytest.mark.parametrize("name", ["index.html", "external-validation.html"])
def test_a_page_fits_a_phone(finished_smoke, visit, name):
    page = visit(finished_smoke / "site" / name)
    page.set_viewport_size({"width": 360, "height": 700})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_users_words_stay_text(workspace, visit):
    comparison = read_json("results/comparison.json")
    comparison["title"] = HOSTILE
    comparison["variants"] = {HOSTILE: comparison["variants"]["tiny"] | {"description": HOSTILE}}
    Path("results/comparison.json").write_text(json.dumps(comparison))
    build_site(Path("site"))
    page = visit("site/index.html")
    assert page.locator("h1").inner_text() == HOSTILE
    assert page.locator(".legendtext").text_content() == HOSTILE
    assert page.locator("img, b").count() == 0


def test_the_report_draws_its_curves(finished_smoke, tmp_path, visit):
    predictions = "results/predictions/tiny/seed42/away.csv"
    drbench(
        finished_smoke,
        "score",
        predictions,
        "--labels",
        "data/synthetic/away",
        "--report",
        tmp_path,
    )
    page = visit(tmp_path / "index.html")
    assert page.locator(".chart.drawn .cartesianlayer").count() == 3
    auc = read_json(finished_smoke / "results/metrics/tiny/seed42/away.json")["referable"]["auc"]
    assert f"{auc:.3f}" in page.get_by_role("region", name="Screening").inner_text()


def test_results_alone_give_the_same_bytes(finished_smoke, tmp_path):
    shutil.copytree(finished_smoke / "results", tmp_path / "results")
    drbench(tmp_path, "site", "--out", "public")
    assert contents(tmp_path / "public") == contents(finished_smoke / "site")


def test_someone_elses_page_is_not_overwritten(workspace):
    Path("index.html").write_text("mine")
    with pytest.raises(InputError, match="drbench did not write it"):
        build_site(Path())
    assert Path("index.html").read_text() == "mine"
