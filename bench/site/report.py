"""One analysis as tables, for the terminal and for the page of `drbench score`."""

from collections.abc import Iterator

from bench.icdr import GRADE_NAMES
from bench.results.documents import Document
from bench.site.tables import Cell, Table, count, decimal, figure, percent

_OVERALL = {
    "qwk": ("QWK", decimal),
    "accuracy": ("Accuracy", percent),
    "macro_f1": ("Macro F1", decimal),
    "weighted_f1": ("Weighted F1", decimal),
    "ece": ("Calibration error", decimal),
    "brier": ("Brier score", decimal),
    "log_loss": ("Log loss", decimal),
}
_SCREENING = {
    "cases": ("Cases", count),
    "sensitivity": ("Sensitivity", percent),
    "specificity": ("Specificity", percent),
    "ppv": ("PPV", percent),
    "npv": ("NPV", percent),
    "auc": ("AUC", decimal),
    "average_precision": ("Average precision", decimal),
}
_GRADE = {
    "true_share": "True share",
    "predicted_share": "Predicted share",
    "precision": "Precision",
    "recall": "Recall",
}


def introduction(analysis: Document) -> str:
    text = f"{analysis['n']:,} graded images"
    if analysis["patients"]:
        text += f" of {analysis['patients']:,} patients. Intervals are 95%, and resample patients."
    else:
        text += ". Intervals are 95%. No patients are given, so they treat images as independent."
    if analysis["ungraded"]:
        text += f" Left out, with no reference grade: {analysis['ungraded']:,}."
    if analysis["parts_left_out"]:
        text += f" Parts left out, with no predictions: {', '.join(analysis['parts_left_out'])}."
    if analysis["ignored_columns"]:
        text += f" Columns of the predictions not used: {', '.join(analysis['ignored_columns'])}."
    return text


def report_tables(analysis: Document) -> Iterator[Table]:
    if analysis["grades"]:
        yield _overall(analysis)
    yield _screening(analysis)
    if analysis["grades"]:
        rows = [
            [Cell(f"{grade} {name}"), *(figure(found, key, percent) for key in _GRADE)]
            for name, (grade, found) in zip(GRADE_NAMES, analysis["grades"].items(), strict=True)
        ]
        yield Table("By grade", ["Grade", *_GRADE.values()], rows)
    for column, groups in analysis["groups"].items():
        yield _groups(column, groups)
    if analysis["fitted_with_target_labels"]:
        yield _refitted(analysis["fitted_with_target_labels"], analysis["patients"] is not None)


def confusion_table(confusion: list[list[int]]) -> Table:
    rows = [
        [Cell(name), *(Cell(count(images)) for images in row)]
        for name, row in zip(GRADE_NAMES, confusion, strict=True)
    ]
    return Table("Confusion matrix", ["True, down; predicted, across", *GRADE_NAMES], rows)


def _overall(analysis: Document) -> Table:
    rows = [[Cell(name), figure(analysis, key, style)] for key, (name, style) in _OVERALL.items()]
    if scaled := analysis["temperature_scaled"]:
        rows += [
            [Cell(f"{name} at temperature {scaled['temperature']:g}"), figure(scaled, key, style)]
            for key, (name, style) in _OVERALL.items()
            if key in scaled
        ]
    return Table("Five grades", ["Figure", "Value"], rows)


def _screening(analysis: Document) -> Table:
    questions = {"Referable DR": analysis["referable"], "Any DR": analysis["any_dr"]}
    if analysis["per_patient"]:
        questions["Referable, by patient"] = analysis["per_patient"]
    answers = questions.values()
    rows = [
        [Cell(name), *(figure(answer, key, style) for answer in answers)]
        for key, (name, style) in _SCREENING.items()
    ]
    at_specificity = [answer["sensitivity_at_specificity"] for answer in answers]
    rows += [
        [Cell(f"Sensitivity at {level}% specificity")]
        + [figure(found, level, percent) for found in at_specificity]
        for level in at_specificity[0]
        if level != "undefined"
    ]
    return Table("Screening", ["Figure", *questions], rows)


def _groups(column: str, groups: Document) -> Table:
    rows = [
        [
            Cell(name),
            figure(group, "n", count),
            figure(group, "qwk"),
            *(figure(group["referable"], key, percent) for key in ("sensitivity", "specificity")),
            figure(group["referable"], "auc"),
        ]
        for name, group in groups.items()
    ]
    return Table(
        f"By {column}", [column, "Images", "QWK", "Sensitivity", "Specificity", "AUC"], rows
    )


def _refitted(refitted: Document, patients_known: bool) -> Table:
    unit = "patients" if patients_known else "images"
    fits = {
        "All labels, in-sample": refitted["in_sample"],
        "Five-fold cross-validation": refitted["cross_validated"],
        **{f"{n} labelled {unit}": fit for n, fit in refitted["by_labelled_patients"].items()},
    }
    rows = [
        [Cell(name), figure(fit, "qwk")]
        + [figure(fit, key, percent) for key in ("sensitivity", "specificity")]
        for name, fit in fits.items()
        if fit
    ]
    return Table(
        "With thresholds refitted to these labels",
        ["Fitted on", "QWK", "Sensitivity", "Specificity"],
        rows,
        "These are not external results. A range is the middle 80% of random draws of the labels.",
    )
