"""A figure, with its interval if it has one, or with the reason why it is undefined."""

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike

ALPHA = 0.05  # intervals are 95% unless they are corrected for their number


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: tuple[float, float] | None = None
    reason: str | None = None  # why the value is None

    def __post_init__(self) -> None:
        # Resamples that all agree, as those of a perfect score do, say nothing of its error.
        if self.interval and self.interval[0] == self.interval[1]:
            object.__setattr__(self, "interval", None)

    @classmethod
    def undefined(cls, reason: str) -> "Estimate":
        return cls(None, reason=reason)

    @classmethod
    def of(
        cls, value: ArrayLike, if_undefined: str, interval: tuple[float, float] | None = None
    ) -> "Estimate":
        """The value, unless it is NaN."""
        number = float(value)  # type: ignore[arg-type]
        return cls.undefined(if_undefined) if math.isnan(number) else cls(number, interval)
