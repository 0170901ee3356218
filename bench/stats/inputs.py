"""What the statistics are computed from: a model's outputs, and the reference for them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bench.icdr import GRADES, REFERABLE_FROM

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def probability_of(from_grade: int, probabilities: Floats) -> Floats:
    """Each image's probability of `from_grade` or worse."""
    return np.asarray(probabilities[:, from_grade:].sum(axis=1), np.float64)


def expected_grade(probabilities: Floats) -> Floats:
    return probabilities @ np.arange(GRADES)


def units_of(patients: Sequence[str | None]) -> Ints:
    """A number for each patient, and for each image whose patient is unknown."""
    numbers: dict[str | int, int] = {}
    units = [numbers.setdefault(name or row, len(numbers)) for row, name in enumerate(patients)]
    return np.array(units, np.int64)


@dataclass(frozen=True)
class Outputs:
    """What a model said of each image. A field is None where the model does not give it."""

    grade: Ints | None = None
    refer: Bools | None = None
    score: Floats | None = None  # a continuous severity, on any scale
    probabilities: Floats | None = None  # (images, 5)

    @classmethod
    def complete(
        cls,
        grade: Ints | None = None,
        refer: Bools | None = None,
        score: Floats | None = None,
        probabilities: Floats | None = None,
        refer_from: int = REFERABLE_FROM,
    ) -> "Outputs":
        """Keep what is given, and derive what follows from it."""
        if probabilities is not None:
            grade = probabilities.argmax(axis=1) if grade is None else grade
            score = expected_grade(probabilities) if score is None else score
        if refer is None and grade is not None:
            refer = grade >= refer_from
        return cls(grade, refer, score, probabilities)

    def __getitem__(self, rows: Ints | Bools) -> "Outputs":
        return Outputs(**{k: None if v is None else v[rows] for k, v in vars(self).items()})

    def for_referral(self, refer_from: int) -> "Outputs":
        """Only the decision, and what ranks the images for it."""
        return Outputs(refer=self.refer, score=self.evidence(refer_from))

    def evidence(self, from_grade: int) -> Floats | None:
        """What ranks the images for `from_grade` or worse: its probability, or else the score."""
        if self.probabilities is None:
            return self.score
        return probability_of(from_grade, self.probabilities)


@dataclass(frozen=True)
class Reference:
    """Each image's true grade, and the independent unit that it belongs to.

    A unit is a patient, or an image whose patient is unknown. Units count from 0, without gaps.
    """

    grade: Ints
    unit: Ints
    patients_known: bool = False
    refer_from: int = REFERABLE_FROM
    oedema: Bools | None = None  # if macular oedema is referred too, whatever the grade
    only_decisions: bool = False  # then a grade says no more than whether to refer

    @classmethod
    def of(
        cls, grades: Sequence[int] | Ints, patients: Sequence[str | None] | None = None
    ) -> "Reference":
        patients = patients or [None] * len(grades)
        return cls(np.array(grades, np.int64), units_of(patients), any(patients))

    def __len__(self) -> int:
        return len(self.grade)

    def __getitem__(self, rows: Ints | Bools) -> "Reference":
        unit = np.unique(self.unit[rows], return_inverse=True)[1]
        oedema = None if self.oedema is None else self.oedema[rows]
        return replace(self, grade=self.grade[rows], unit=unit, oedema=oedema)

    @property
    def referable(self) -> Bools:
        by_grade = self.grade >= self.refer_from
        return by_grade if self.oedema is None else by_grade | self.oedema

    @property
    def units(self) -> int:
        return int(self.unit.max(initial=-1)) + 1

    def by_image(self) -> "Reference":
        """The same grades, as if no two images shared a patient."""
        return replace(self, unit=np.arange(len(self)), patients_known=False)

    def worst_per_unit(self, values: NDArray[np.generic]) -> Floats:
        worst = np.full(self.units, -np.inf)
        np.maximum.at(worst, self.unit, values.astype(np.float64))
        return worst
