"""The leaderboard page's finding and tables, from results/comparison.json."""

from collections.abc import Iterator

from bench.config.study import Role
from bench.results.documents import Document
from bench.site.tables import Cell, Table, decimal, figure, percent, signed

_NOT_GIVEN = Cell("not given")


def ranked(comparison: Document, cohort: str) -> dict[str, Document]:
    """The variants to which a cohort is external, by falling QWK, and the floor last."""

    def order(name: str) -> tuple[bool, float]:
        variant = comparison["variants"][name]
        qwk = mean_qwk(variant, cohort)
        return variant["floor"], float("inf") if qwk is None else -qwk

    external = [
        name
        for name, variant in comparison["variants"].items()
        if variant["cohorts"].get(cohort, {}).get("external")
    ]
    return {name: comparison["variants"][name] for name in sorted(external, key=order)}


def mean_qwk(variant: Document, cohort: str | None) -> float | None:
    mean: float | None = variant["cohorts"].get(cohort, {}).get("qwk", {}).get("mean")
    return mean


def finding(comparison: Document) -> str | None:
    """One sentence on the best variant of the first external test cohort."""
    tests = [
        x for x in comparison["pairs"] if comparison["cohorts"][x]["role"] == Role.EXTERNAL_TEST
    ]
    for cohort in tests:
        for name, variant in ranked(comparison, cohort).items():
            at_home, away = mean_qwk(variant, variant["in_domain"]), mean_qwk(variant, cohort)
            if at_home is None or away is None:
                continue
            sentence = (
                f"{name} scores a QWK of {at_home:.2f} on {variant['in_domain']}, and "
                f"{away:.2f} on {cohort}"
            )
            found = variant["cohorts"][cohort]["sensitivity"]["mean"]
            if found is None:
                return f"{sentence}."
            return f"{sentence}, where it misses {1 - found:.0%} of referable cases."
    return None


def standings(comparison: Document, cohort: str) -> Table:
    header = ["Variant", "Runs", "In-domain QWK", "External QWK", "Gap"]
    header += ["Sensitivity", "Specificity", "AUC"]
    rows = [_row(name, variant, cohort) for name, variant in ranked(comparison, cohort).items()]
    title, settings = cohort, comparison["cohorts"][cohort]
    if settings["role"] == Role.SHIFTED_VALIDATION:
        title += " (shifted validation: it may have chosen recipes)"
    note = f"{_ties(comparison['pairs'][cohort]['qwk'])} {settings['note']}"
    return Table(title, header, rows, note.strip())


def probes(comparison: Document) -> Iterator[Table]:
    header = [
        "Probe",
        "Cohort",
        "QWK",
        "Change in QWK",
        "Healthy eyes called diseased",
        "Without the probe",
    ]
    for name, variant in comparison["variants"].items():
        rows = [
            [
                Cell(probe["probe"], probe["description"]),
                Cell(probe["cohort"]),
                figure(probe.get("qwk"), "probed"),
                figure(probe.get("qwk"), "change", signed),
                figure(probe.get("healthy_called_diseased"), "probed", percent),
                figure(probe.get("healthy_called_diseased"), "baseline", percent),
            ]
            for probe in variant["probes"]
        ]
        if rows:
            yield Table(name, header, rows)


def not_run(comparison: Document) -> list[str]:
    missing = [item for variant in comparison["variants"].values() for item in variant["not_run"]]
    return [*comparison["variants_without_runs"], *missing]


def _row(name: str, variant: Document, cohort: str) -> list[Cell]:
    away, at_home = variant["cohorts"][cohort], variant["cohorts"].get(variant["in_domain"], {})
    marks = ["the floor"] * variant["floor"] + ["imported predictions"] * variant["imported"]
    marks += [f"also trained on {data}" for data in variant["other_data"]]
    marks += [f"made on another copy of {data}" for data in variant["made_on_another_copy_of"]]
    columns = [
        (at_home.get("qwk"), decimal),
        (away.get("qwk"), decimal),
        (away["gap"] and away["gap"]["qwk"], signed),
        (away.get("sensitivity"), percent),
        (away.get("specificity"), percent),
        (away.get("auc"), decimal),
    ]
    return [
        Cell(name, "; ".join(marks)),
        Cell(str(len(away["runs"]))),
        *(figure(spread, "mean", style) if spread else _NOT_GIVEN for spread, style in columns),
    ]


def _ties(pairs: list[Document]) -> str:
    if not pairs:
        return ""
    ties = [f"{x['first']} and {x['second']}" for x in pairs if not x["distinguishable"]]
    if not ties:
        return "Every difference in QWK holds after correction for the number of pairs."
    return f"After correction for the number of pairs, QWK cannot tell apart: {'; '.join(ties)}."
