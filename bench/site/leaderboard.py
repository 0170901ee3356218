"""The leaderboard page: the finding, and for each cohort and figure a chart and a table."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bench.config.cohorts import Role
from bench.config.recipe import Recipe
from bench.results.documents import Document
from bench.site.charts.parts import Chart
from bench.site.charts.standings import Slope, external_drop
from bench.site.results import Results
from bench.site.tables import BLANK, Cell, Style, Table, decimal, figure, number, percent, signed

FIGURES = {"qwk": "QWK", "auc": "Referable AUC"}


def page(results: Results) -> Document:
    comparison = results.comparison
    panels = {
        (cohort, name): {
            "chart": _chart(results, cohort, key),
            "table": standings(results, cohort, key),
        }
        for cohort in external_cohorts(comparison)
        for key, name in FIGURES.items()
    }
    return {
        "title": comparison["title"],
        "finding": finding(comparison),
        "panels": panels,
        "variants": results.variants,
    }


def external_cohorts(comparison: Document) -> list[str]:
    """Those that chose nothing come first."""
    return sorted(
        comparison["pairs"], key=lambda x: comparison["cohorts"][x]["role"] != Role.EXTERNAL_TEST
    )


def mean_of(variant: Document, cohort: str | None, key: str = "qwk") -> float | None:
    mean: float | None = variant["cohorts"].get(cohort, {}).get(key, {}).get("mean")
    return mean


def ranks(variant: Document) -> bool:
    return not (variant["floor"] or variant["post_hoc"])


def ranked(comparison: Document, cohort: str, key: str = "qwk") -> dict[str, Document]:
    """The variants to which a cohort is external, the best first, and the unranked last."""

    def order(name: str) -> tuple[bool, float]:
        mean = mean_of(comparison["variants"][name], cohort, key)
        return not ranks(comparison["variants"][name]), float("inf") if mean is None else -mean

    external = [
        k for k, v in comparison["variants"].items() if v["cohorts"].get(cohort, {}).get("external")
    ]
    return {name: comparison["variants"][name] for name in sorted(external, key=order)}


def finding(comparison: Document) -> str | None:
    """One sentence on the best variant of the first external test cohort."""
    tests = [
        x for x in comparison["pairs"] if comparison["cohorts"][x]["role"] == Role.EXTERNAL_TEST
    ]
    for cohort in tests:
        variants = {k: v for k, v in ranked(comparison, cohort).items() if not v["post_hoc"]}
        rivals = sum(map(ranks, variants.values()))
        for name, variant in variants.items():
            at_home, away = mean_of(variant, variant["in_domain"]), mean_of(variant, cohort)
            if at_home is None or away is None:
                continue
            subject = f"The best of {rivals} variants, {name}," if rivals > 1 else name
            sentence = f"{subject} scores a QWK of {at_home:.2f} on {variant['in_domain']}"
            sentence += f", and {away:.2f} on {cohort}"
            if (found := mean_of(variant, cohort, "sensitivity")) is None:
                return f"{sentence}."
            return f"{sentence}, where it misses {1 - found:.0%} of referable cases."
    return None


def variant_cell(comparison: Document, name: str, cohort: str | None = None) -> Cell:
    variant, every = comparison["variants"][name], comparison["variants"].values()
    extra = [
        x
        for x in variant["trained_on"]
        if any(x not in y["trained_on"] for y in every if not y["imported"])
    ]
    badges = ["floor"] * variant["floor"] + ["imported"] * variant["imported"]
    badges += ["shortened"] * bool(variant["shortened"]) + ["post hoc"] * variant["post_hoc"]
    badges += [f"+ {data}" for data in (*extra, *variant["other_data"])]
    badges += [f"another copy of {data}" for data in variant["made_on_another_copy_of"]]
    badges += [
        f"{run} collapsed" for run in variant["cohorts"].get(cohort, {}).get("collapsed", ())
    ]
    if ungradable := variant["cohorts"].get(cohort, {}).get("ungradable"):
        badges.append(f"{ungradable:,} ungradable")
    return Cell(name, link=f"variant-{name}.html", badges=badges)


def standings(results: Results, cohort: str, key: str = "qwk") -> Table:
    comparison = results.comparison
    variants = ranked(comparison, cohort, key)
    ranking = {
        k: v for k, v in variants.items() if ranks(v) and mean_of(v, cohort, key) is not None
    }
    others = [x for x in external_cohorts(comparison) if x != cohort]
    header = ["Variant", "Rank", "In-domain", cohort, "Gap", "Rank change"]
    header += ["Sensitivity", "Specificity", "ECE", *others, "Runs", "Cost, GMAC"]

    def row(name: str) -> list[Cell]:
        variant = variants[name]
        away = variant["cohorts"][cohort]
        return [
            variant_cell(comparison, name, cohort),
            _rank(name, [*ranking], comparison["pairs"][cohort][key]),
            _spread(variant["cohorts"].get(variant["in_domain"], {}).get(key)),
            _spread(away.get(key)),
            _spread(away["gap"] and away["gap"][key], signed),
            _rank_change(name, ranking, key),
            *(_spread(away.get(x), percent) for x in ("sensitivity", "specificity")),
            _spread(away.get("ece")),
            *(_elsewhere(comparison, variant, x, key) for x in others),
            number(len(away["runs"])),
            _cost(results.records(name).values()),
        ]

    aside = [row(name) for name in variants if name not in ranking]
    for x in _comparators(results, cohort, key):
        home, away = x[key].get("in_domain"), x[key]["external"]
        cells = [Cell(x["name"], x["model"], badges=["published"]), BLANK]
        cells += [number(home, decimal), number(away, decimal)]
        cells.append(number(home and away - home, signed))
        aside.append(cells + [BLANK] * (len(header) - len(cells)))
    homes = dict.fromkeys(filter(None, (x["in_domain"] for x in variants.values())))
    notes = [_note(x, comparison["cohorts"][x]) for x in (*homes, cohort, *others)]
    for note in dict.fromkeys(x["note"] for x in variants.values() if x["note"]):
        notes.append(f"{', '.join(k for k, v in variants.items() if v['note'] == note)}: {note}")
    title = f"{FIGURES[key]} on {cohort}"
    return Table(title, header, [*map(row, ranking)], "\n".join(filter(None, notes)), aside)


def _note(cohort: str, settings: Document) -> str:
    notes = [settings["note"]]
    if settings["role"] == Role.SHIFTED_VALIDATION:
        notes.append("This is shifted validation, and may have chosen recipes.")
    if settings["excluded"]:
        notes.append(f"The quality screen excluded {settings['excluded']:,} of its photographs.")
    return f"{cohort}: {' '.join(filter(None, notes))}" if any(notes) else ""


def _chart(results: Results, cohort: str, key: str) -> Chart:
    slopes = [
        Slope(
            name,
            None if mean_of(x, x["in_domain"], key) is None else x["cohorts"][x["in_domain"]][key],
            x["cohorts"][cohort][key],
            "solid" if ranks(x) else "dash",
        )
        for name, x in ranked(results.comparison, cohort, key).items()
        if mean_of(x, cohort, key) is not None
    ]
    for x in _comparators(results, cohort, key):
        ends = {side: {"mean": value} for side, value in x[key].items()}
        slopes.append(Slope(x["name"], ends.get("in_domain"), ends["external"], "dot"))
    return external_drop(slopes, cohort, FIGURES[key])


def _comparators(results: Results, cohort: str, key: str) -> list[Document]:
    return [
        comparator
        for paper in results.papers.values()
        if paper["external"] == cohort and not paper["synthetic"]
        for comparator in paper.get("comparators", ())
        if key in comparator
    ]


def _spread(spread: Document | None, style: Style = decimal) -> Cell:
    return figure(spread, "mean", style) if spread else Cell("not given")


def _elsewhere(comparison: Document, variant: Document, cohort: str, key: str) -> Cell:
    standing = variant["cohorts"].get(cohort)
    if standing and standing["external"]:
        return _spread(standing.get(key))
    seen = standing or comparison["cohorts"][cohort]["dataset"] in variant["trained_on"]
    return Cell("not external" if seen else "not run")


def _rank(name: str, ranking: list[str], pairs: list[Document]) -> Cell:
    """Its range holds every place that no corrected comparison rules out."""
    if name not in ranking:
        return BLANK
    clear = [x for x in pairs if x["distinguishable"] and {x["first"], x["second"]} <= set(ranking)]
    best = 1 + sum(x["second"] == name for x in clear)
    worst = len(ranking) - sum(x["first"] == name for x in clear)
    place = number(ranking.index(name) + 1)
    return (
        replace(place, detail=f"{best} to {worst}", interval=(best, worst))
        if best < worst
        else place
    )


def _rank_change(name: str, ranking: Mapping[str, Document], key: str) -> Cell:
    """Places gained abroad, among the variants that share its in-domain test."""
    if name not in ranking:
        return BLANK
    home = ranking[name]["in_domain"]
    at_home = {
        k: mean
        for k, v in ranking.items()
        if v["in_domain"] == home and (mean := mean_of(v, home, key)) is not None
    }
    if name not in at_home:
        return BLANK
    gained = sorted(at_home, key=lambda x: -at_home[x]).index(name) - [*at_home].index(name)
    return Cell(f"{'▲' if gained > 0 else '▼'} {abs(gained)}" if gained else "none", value=gained)


def _cost(records: Iterable[Document]) -> Cell:
    for record in records:
        if cost := record.get("cost"):
            giga = cost["multiply_adds"] / 1e9
            detail = f"{record['parameters'] / 1e6:.2g}M weights"
            if Recipe(**record["recipe"]).features.lesions_from:
                detail = "+ a segmenter"
            return Cell(f"{giga:.2g}" if giga >= 0.01 else "<0.01", detail, giga)
    return BLANK
