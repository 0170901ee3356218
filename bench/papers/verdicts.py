"""What our evidence says of a paper's claim."""

import math
from collections.abc import Mapping
from typing import Literal

from bench.config.base import Settings
from bench.results.documents import Document

Range = tuple[float, float]
Verdict = Literal["supported", "contradicted", "inconclusive", "untestable"]


class Claim(Settings):
    claim: str
    untestable: str | None = None  # why, if no run of any study could test it
    evidence: str | None = None  # the path of our figure, which has an interval
    measure: str = ""  # what that figure is
    holds: Range = (0, math.inf)  # where that interval must lie to support the claim
    small_images: Literal["matter", "untestable"] | None = None


def judge(
    claim: Claim, evidence: Document | None, limits: Mapping[str, bool]
) -> tuple[Verdict | None, str]:
    """The verdict and its reason. There is no verdict on what was not run."""
    if claim.untestable:
        return "untestable", claim.untestable
    small = limits["small_images"] and claim.small_images
    if small == "untestable":
        return "untestable", "The training photographs here are too small to show what it is about."
    if evidence is None:
        return None, ""
    if "value_lo" not in evidence:
        return "inconclusive", "Our figure has no interval."
    low, high = evidence["value_lo"], evidence["value_hi"]
    least, most = claim.holds
    if high < least or low > most:
        if limits["shortened"] or small:
            cause = "a shortened run" if limits["shortened"] else "a run on reduced photographs"
            return "inconclusive", f"Our interval excludes it, but {cause} cannot contradict it."
        return "contradicted", "Our interval excludes it."
    if least < low and high < most:
        return "supported", "Our whole interval bears it out."
    return "inconclusive", "Our interval allows it, and allows that it is false."
