"""Writes the reference values that the tests of @x/stats compare against.

In a virtual environment:

    pip install -r tooling/vectors/requirements.txt
    python tooling/vectors/stats.py
"""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from statsmodels.stats import contingency_tables, inter_rater, multitest, proportion

Case = dict[str, object]
Floats: TypeAlias = NDArray[np.float64]
Runs = list[tuple[float, int]]  # (value, repeats), which keeps large samples short
Units = list[tuple[float, int, int]]  # (difference, size, repeats)

OUTPUT = Path(__file__).parents[2] / "packages/stats/test/fixtures/reference.json"
CONFIDENCES = [0.5, 0.95, 0.999999]
DISCORDANT = [(1, 0), (0, 5), (3, 3), (8, 1), (40, 10), (26, 24), (26, 25), (0, 51), (60, 140), (1000, 0), (900, 30),
              (5100, 4900), (500_001, 500_000), (515_000, 485_000), (5_004_000, 5_000_000)]  # fmt: skip
UNITS: list[Units] = [
    [(1, 1, 40), (-1, 1, 10), (0, 1, 150)],
    [(0.05, 1, 95), (-0.9, 1, 3), (0.4, 1, 2)],
    [(3, 4, 6), (-1, 2, 5), (0, 3, 10), (1, 1, 20), (-0.25, 1, 9), (7.5, 12, 1)],
    [(0.3, 1, 2), (-0.1, 1, 1), (0.8, 1, 1), (0.45, 1, 1)],
]


def wilson() -> Iterator[Case]:
    counts = [(0, 1), (1, 1), (0, 20), (8, 10), (20, 20), (81, 263), (1, 10**6), (499_000, 10**6), (10**9 - 3, 10**9)]
    for (successes, trials), confidence in product(counts, CONFIDENCES):
        interval = stats.binomtest(successes, trials).proportion_ci(confidence, method="wilson")
        yield {"successes": successes, "trials": trials, "confidence": confidence, "interval": list(interval)}


def mcnemar() -> Iterator[Case]:
    for fixed, broken in DISCORDANT:
        yield {
            "fixed": fixed,
            "broken": broken,
            "twoSided": contingency_tables.mcnemar([[0, fixed], [broken, 0]], exact=True).pvalue,
            "oneSided": stats.binomtest(fixed, fixed + broken, alternative="greater").pvalue,
        }


def expand(runs: Runs) -> Floats:
    return np.array([value for value, repeats in runs for _ in range(repeats)], dtype=np.float64)


def welch() -> Iterator[Case]:
    random = np.random.default_rng(1)

    def normal(mean: float, spread: float, size: int) -> Runs:
        return [(round(float(value), 4), 1) for value in random.normal(mean, spread, size)]

    samples: list[tuple[Runs, Runs]] = [
        ([(0, 1), (1, 1)], [(0.5, 1), (3, 1)]),
        ([(1, 1), (3, 1)], [(0, 1), (4, 1)]),
        ([(0, 5)], [(0.4, 1), (0.9, 1)]),
        (normal(0.6, 0.2, 12), normal(0.7, 0.05, 30)),
        (normal(900, 300, 25), normal(650, 40, 4)),
        (normal(0, 0.01, 40), normal(1, 0.01, 40)),
        ([(0, 200_000), (1, 300_000)], [(0, 199_000), (0.5, 400), (1, 300_000)]),
        ([(0, 200_000), (1, 300_000)], [(0, 185_000), (1, 315_000)]),
    ]
    for (baseline, candidate), confidence in [*product(samples[:3], CONFIDENCES), *product(samples[3:], [0.95])]:
        result = stats.ttest_ind(expand(candidate), expand(baseline), equal_var=False)
        yield {
            "baseline": baseline,
            "candidate": candidate,
            "confidence": confidence,
            "t": result.statistic,
            "degreesOfFreedom": result.df,
            "pValue": result.pvalue,
            "interval": list(result.confidence_interval(confidence)),
        }


def two_proportions() -> Iterator[Case]:
    counts = [(0, 1, 1, 1), (0, 10, 3, 12), (48, 80, 56, 70), (50, 100, 5, 10), (190, 200, 170, 200), (50, 200, 68, 200),
              (50, 1000, 850, 1000), (500_000, 10**6, 501_000, 10**6), (3, 10**8, 40, 10**8)]  # fmt: skip
    for (wins, trials, new_wins, new_trials), confidence in product(counts, CONFIDENCES):
        z, p_value = proportion.proportions_ztest([new_wins, wins], [new_trials, trials])
        interval = proportion.confint_proportions_2indep(
            new_wins, new_trials, wins, trials, method="newcomb", alpha=1 - confidence
        )
        yield {
            "baseline": {"successes": wins, "trials": trials},
            "candidate": {"successes": new_wins, "trials": new_trials},
            "confidence": confidence,
            "z": z,
            "pValue": p_value,
            "interval": list(interval),
        }


def holm() -> Iterator[Case]:
    many = (np.random.default_rng(2).random(40) ** 6).tolist()
    for p_values in [[0.03], [0.04, 0.01, 0.03, 0.005], [0.02, 0.02, 0.02], [1, 0, 1e-300, 0.6], many]:
        yield {"pValues": p_values, "adjusted": multitest.multipletests(p_values, method="holm")[1].tolist()}


def kappa() -> Iterator[Case]:
    tables = [[[20, 5], [10, 15]], [[0, 4], [6, 0]], [[7, 0], [0, 2]], [[9, 3], [0, 0]],
              [[30, 2, 1], [4, 11, 0], [3, 5, 0]], [[200_000, 3], [5, 2]]]  # fmt: skip
    for table in tables:
        yield {"table": table, "kappa": inter_rater.cohens_kappa(np.array(table), return_results=False)}


def columns(units: Units) -> tuple[Floats, Floats]:
    return expand([(d, repeats) for d, _, repeats in units]), expand([(size, repeats) for _, size, repeats in units])


def bootstrap() -> Iterator[Case]:
    def lift(differences: Floats, sizes: Floats, axis: int) -> Floats:
        return np.asarray(differences.sum(axis) / sizes.sum(axis))

    for units in UNITS:
        result = stats.bootstrap(
            columns(units), lift, paired=True, method="percentile", n_resamples=200_000, batch=5000, rng=3
        )
        # Where the ends of a 10,000-resample interval may fall: 4 standard errors of a 2.5% share to either side.
        slack = 4 * np.sqrt(0.025 * 0.975 / 10_000)
        lower, upper = np.quantile(result.bootstrap_distribution, np.add.outer([0.025, 0.975], [-slack, slack]))
        yield {"units": units, "lower": lower.tolist(), "upper": upper.tolist()}


def gaffke() -> Iterator[Case]:
    """SciPy has no such interval, so this draws it from its definition, with no saddlepoint."""
    random = np.random.default_rng(4)
    for units in UNITS:
        differences, sizes, repeats = np.array(units, dtype=np.float64).T
        weights = random.gamma(repeats, size=(2_000_000, len(units)))
        added = random.exponential(size=len(weights)) * (repeats @ sizes**2) / (repeats @ sizes)
        total, rows = weights @ differences, weights @ sizes + added
        interval = [np.quantile((total - added) / rows, 0.025), np.quantile((total + added) / rows, 0.975)]
        yield {"units": units, "interval": np.round(interval, 6).tolist()}


def clopper_pearson() -> Iterator[Case]:
    """With no ties, Gaffke's interval is Clopper and Pearson's for the share of wins."""
    for (fixed, broken), alpha in product(DISCORDANT[:12], [0.025, 1e-4]):
        interval = stats.binomtest(fixed, fixed + broken).proportion_ci(1 - 2 * alpha, method="exact")
        yield {"fixed": fixed, "broken": broken, "alpha": alpha, "interval": [2 * end - 1 for end in interval]}


def main() -> None:
    makers = [wilson, mcnemar, welch, two_proportions, holm, kappa, bootstrap, gaffke, clopper_pearson]
    sections = []
    for make in makers:
        cases = ",\n".join(f"    {json.dumps(case, allow_nan=False)}" for case in make())
        sections.append(f'  "{make.__name__}": [\n{cases}\n  ]')
    OUTPUT.write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
