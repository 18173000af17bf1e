"""Writes the reference values for the confidence sequence of @x/stats, from the confseq package.

Its betting code is plain Python, so a checkout of github.com/gostevehoward/confseq (70b1ef3) needs no build:

    pip install "numpy<2" scipy matplotlib multiprocess
    PYTHONPATH=confseq/src python tooling/vectors/sequences.py
"""

import json
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
from confseq.betting import betting_cs, diversified_betting_mart
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

OUTPUT = Path(__file__).parents[2] / "packages/stats/test/fixtures/sequences.json"
STAKES = [0.8, 0.4, 0.2, 0.1, 0.05, 0.025, 0.0125]
BREAKS = 4000


def bets(stake: float, upward: bool, values: Floats, mean: float) -> Floats:
    return np.full(len(values), stake / max(mean if upward else 1 - mean, 1e-12))


def case(values: Floats, against: float, alpha: float) -> dict[str, object]:
    up, down = ([partial(bets, stake, upward) for stake in STAKES] for upward in (True, False))
    above, below = (diversified_betting_mart(values, against, up, down, theta=side, trunc_scale=1) for side in (1, 0))
    lower, upper = betting_cs(values, up, down, alpha=2 * alpha, breaks=BREAKS, trunc_scale=1)
    counts = [count for count in (1, 5, 20, 60, 150) if count <= len(values)]
    looks = [[count, *(float(series[count - 1]) for series in (above, below, lower, upper))] for count in counts]
    return {"against": against, "alpha": alpha, "values": values.tolist(), "looks": looks}


def main() -> None:
    random = np.random.default_rng(0)
    cases = [
        case(random.binomial(1, 0.7, 150).astype(float), 0.5, 0.05),
        case(random.beta(0.5, 4, 150).round(3), 0.2, 0.025),
        case(random.uniform(0, 1, 60).round(3), 0.9, 0.001),
        case(np.zeros(20), 0.1, 0.05),
    ]
    lines = ",\n".join(f"  {json.dumps(each, allow_nan=False)}" for each in cases)
    OUTPUT.write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
