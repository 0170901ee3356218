"""A variant's standing on a cohort, and how it differs from its probes and from other variants."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from bench.stats.across_runs import RunFigures, Spread, difference
from bench.stats.agreement import ratio
from bench.stats.calibration import ece_measure
from bench.stats.estimate import Estimate
from bench.stats.inputs import Bools, Outputs, Reference
from bench.stats.metrics import qwk_measure
from bench.stats.proportions import Denominator, share_measure
from bench.stats.ranking import auc_measure
from bench.stats.resampling import Measure, SharedResamples
from bench.stats.screening import NO_CASES, ONLY_CASES, f1_measure

# One figure's name, then a run's name. A run lacks a figure that its outputs do not allow.
Figures = dict[str, dict[str, RunFigures]]

_SHARES = (
    "sensitivity",
    "specificity",
    "healthy_called_diseased",
    "accuracy",
    "referable_accuracy",
)
_ON_THE_LEADERBOARD = ("qwk", "healthy_called_diseased", "sensitivity", "specificity", "auc", "ece")


@dataclass(frozen=True)
class Gap:
    """External minus in-domain."""

    qwk: Spread
    relative_drop: Estimate
    by_run: dict[str, Estimate]  # of QWK
    auc: Spread | None


@dataclass(frozen=True)
class ProbeEffect:
    baseline: Estimate
    probed: Estimate
    change: Estimate
    change_by_run: dict[str, Estimate]


@dataclass(frozen=True)
class Pair:
    """First minus second."""

    first: str
    second: str
    difference: Estimate
    bonferroni: Estimate
    distinguishable: bool


def resample_figures(
    runs: Mapping[str, Outputs],
    reference: Reference,
    resamples: SharedResamples,
    left_out: Bools,
    all_of_them: bool = False,
) -> Figures:
    """The leaderboard's figures, or with `all_of_them` the hybrid-ensemble paper's too."""

    def resampled(name: str, measure: Measure) -> RunFigures:
        kept = measure.without(left_out)
        if left_out.all():
            kept = replace(kept, if_undefined="the model has seen a copy of every image")
        denominator = Denominator.of(kept, reference.unit) if name in _SHARES else None
        return RunFigures.of(kept, resamples, (-1 if name == "qwk" else 0, 1), denominator)

    figures: Figures = {}
    for run, outputs in runs.items():
        for name, measure in _measures(outputs, reference).items():
            if all_of_them or name in _ON_THE_LEADERBOARD:
                figures.setdefault(name, {})[run] = resampled(name, measure)
        if all_of_them and outputs.probabilities is not None:
            grades = np.unique(reference.grade[~left_out])
            each = [auc_measure(reference.grade == x, outputs.probabilities[:, x]) for x in grades]
            if len(each) > 1:
                areas = [resampled("auc", measure) for measure in each]
                figures.setdefault("macro_auc", {})[run] = RunFigures.mean_of(areas)
    return figures


def _measures(outputs: Outputs, reference: Reference) -> dict[str, Measure]:
    truth, is_case, everyone = reference.grade, reference.referable, np.ones(len(reference), bool)
    measures = {}
    if outputs.grade is not None:
        measures["qwk"] = qwk_measure(truth, outputs.grade)
        measures["accuracy"] = share_measure(outputs.grade == truth, everyone, "")
        measures["healthy_called_diseased"] = share_measure(
            outputs.grade > 0, truth == 0, "the reference has no healthy eyes"
        )
    if outputs.refer is not None:
        measures["sensitivity"] = share_measure(outputs.refer, is_case, NO_CASES)
        measures["specificity"] = share_measure(~outputs.refer, ~is_case, ONLY_CASES)
        measures["referable_accuracy"] = share_measure(outputs.refer == is_case, everyone, "")
        measures["referable_f1"] = f1_measure(is_case, outputs.refer)
    if (evidence := outputs.evidence(reference.refer_from)) is not None:
        measures["auc"] = auc_measure(is_case, evidence)
    if outputs.probabilities is not None:
        measures["ece"] = ece_measure(truth, outputs.probabilities)
    return measures


def over_runs(by_run: Mapping[str, RunFigures]) -> RunFigures:
    return RunFigures.stack(list(by_run.values()))


def each_run(by_run: Mapping[str, RunFigures]) -> dict[str, Estimate]:
    return {run: figures.estimate() for run, figures in by_run.items()}


def gap(external: Figures, in_domain: Figures) -> Gap | None:
    """The two cohorts are resampled independently, and each run is paired with itself."""
    changes = _changes(external.get("qwk", {}), in_domain.get("qwk", {}))
    if not changes:
        return None
    at_home = np.mean([in_domain["qwk"][run].values for run in changes])
    drop = ratio(-over_runs(changes).values.mean(), max(float(at_home), 0))
    relative_drop = Estimate.of(drop, "the in-domain QWK is not above 0")
    areas = _changes(external.get("auc", {}), in_domain.get("auc", {}))
    auc = over_runs(areas).spread() if areas else None
    return Gap(over_runs(changes).spread(), relative_drop, each_run(changes), auc)


def probe_effects(probed: Figures, baseline: Figures) -> dict[str, ProbeEffect]:
    """For each figure: runs of one name on the same patients, with and without the change."""
    return {
        name: ProbeEffect(
            baseline=over_runs({run: baseline[name][run] for run in changes}).estimate(),
            probed=over_runs({run: probed[name][run] for run in changes}).estimate(),
            change=over_runs(changes).estimate(),
            change_by_run=each_run(changes),
        )
        for name in probed
        if (changes := _changes(probed[name], baseline.get(name, {})))
    }


def pairs(variants: Mapping[str, RunFigures]) -> list[Pair]:
    """Every pair, the better one first, corrected for the number of pairs."""
    means = {name: figures.values.mean() for name, figures in variants.items()}
    ranked = sorted((name for name in means if not np.isnan(means[name])), key=lambda n: -means[n])
    matches = list(combinations(ranked, 2))
    compared = []
    for first, second in matches:
        corrected = difference(variants[first], variants[second], len(matches))
        distinguishable = corrected.interval is not None and corrected.interval[0] > 0
        plain = difference(variants[first], variants[second])
        compared.append(Pair(first, second, plain, corrected, distinguishable))
    return compared


def _changes(
    after: Mapping[str, RunFigures], before: Mapping[str, RunFigures]
) -> dict[str, RunFigures]:
    return {run: after[run] - before[run] for run in after if run in before}
