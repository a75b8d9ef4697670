"""Two treatments for kidney stones (Charig, Webb, Payne and Wickham, BMJ 1986; Julious and Mullee, BMJ 1994)."""

from typing import NamedTuple


class Count(NamedTuple):
    successes: int
    patients: int

    @property
    def rate(self) -> float:
        return self.successes / self.patients


SIZES = ("small", "large")
COUNTS = {
    "open surgery": {"small": Count(81, 87), "large": Count(192, 263)},
    "keyhole surgery": {"small": Count(234, 270), "large": Count(55, 80)},
}


def pooled(treatment: str) -> Count:
    counts = COUNTS[treatment].values()
    return Count(sum(each.successes for each in counts), sum(each.patients for each in counts))


def adjusted_rate(treatment: str) -> float:
    """Its rate of success, had its patients had the same mix of sizes as all the patients together."""
    patients = {size: sum(counts[size].patients for counts in COUNTS.values()) for size in SIZES}
    return sum(COUNTS[treatment][size].rate * patients[size] for size in SIZES) / sum(patients.values())
