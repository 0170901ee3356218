"""Which parts of a variant matter: its ablations and probes, and the recipes next to it."""

from bench.config.recipe import Recipe
from bench.results.documents import Document
from bench.site.charts.standings import changes_without
from bench.site.leaderboard import FIGURES, external_cohorts
from bench.site.results import Results
from bench.site.tables import BLANK, Cell, Table, figure, percent, signed


def section(results: Results, name: str) -> Document:
    variant = results.variants[name]
    ablations = variant["ablations"]
    ablated = dict.fromkeys(x["cohort"] for x in ablations)
    tests = [*external_cohorts(results.comparison), variant["in_domain"]]
    tests = [x for x in dict.fromkeys(tests) if x in ablated]
    tables = (
        _probes(
            "The same weights on changed photographs",
            [(Cell(x["probe"], x["description"]), x) for x in variant["probes"]],
        ),
        _probes(
            "The ablations on changed photographs",
            [
                (Cell(x["variant"], probe["probe"]), probe)
                for x in ablations
                for probe in x["probes"]
            ],
        ),
        _neighbours(results, name),
    )
    return {
        "charts": [changes_without(ablations, tests, *x) for x in FIGURES.items() if tests],
        "by_cohort": {
            (x,): _retrained(name, variant, x) for x in dict.fromkeys([*tests, *ablated])
        },
        "tables": [table for table in tables if table.rows],
    }


def _retrained(name: str, variant: Document, cohort: str) -> Table:
    header = ["Ablation", "Runs", "QWK", "Change in QWK", "AUC", "Change in AUC"]
    rows = [
        [
            Cell(x["variant"], x["description"]),
            Cell(", ".join(x["runs"])),
            *(
                cell
                for key in FIGURES
                for cell in (figure(x.get(key), "probed"), figure(x.get(key), "change", signed))
            ),
        ]
        for x in variant["ablations"]
        if x["cohort"] == cohort
    ]
    standing = variant["cohorts"][cohort]
    whole = [
        [Cell(name), Cell(run)]
        + [cell for key in FIGURES for cell in (figure(standing[key]["by_run"], run), BLANK)]
        for run in standing["runs"]
    ]
    note = (
        "Each run is paired with the whole recipe's run of the same seed. With one seed, an "
        "interval covers patients alone, so set a change against the spread of the whole "
        "recipe's runs too."
    )
    return Table(f"Retrained without one part, on {cohort}", header, rows, note, whole)


def _probes(title: str, probes: list[tuple[Cell, Document]]) -> Table:
    rows = [
        [
            heading,
            Cell(probe["cohort"]),
            figure(probe.get("qwk"), "probed"),
            figure(probe.get("qwk"), "change", signed),
            *(
                figure(probe.get("healthy_called_diseased"), x, percent)
                for x in ("probed", "baseline")
            ),
        ]
        for heading, probe in probes
    ]
    header = [
        "Probe",
        "Cohort",
        "QWK",
        "Change",
        "Healthy eyes called diseased",
        "Without the probe",
    ]
    return Table(title, header, rows)


def _neighbours(results: Results, name: str) -> Table:
    """Variants whose recipe differs from this one's in a single key."""
    recipes = {
        x: dict(Recipe(**y["recipe"]))
        for x in results.variants
        for y in results.records(x).values()
    }
    rows = []
    for cohort, pairs in results.comparison["pairs"].items():
        for pair in pairs["qwk"]:
            if name not in (pair["first"], pair["second"]):
                continue
            first, second = (recipes.get(pair[side], {}) for side in ("first", "second"))
            keys = [x for x in first if x in second and first[x] != second[x]]
            if len(keys) == 1:
                rows.append(
                    [
                        Cell(f"{pair['first']} over {pair['second']}"),
                        Cell(keys[0]),
                        Cell(cohort),
                        figure(pair, "difference", signed),
                    ]
                )
    return Table(
        "Retrained with one change", ["Pair", "Differs in", "Cohort", "Difference in QWK"], rows
    )
