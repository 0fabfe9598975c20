"""`fit` on four public series: whether every seed finds the best known model, and its time beside hmmlearn's."""

import logging
from functools import partial

import numpy as np
from hmmlearn import hmm

from benchmarks.timing import report, side_by_side
from hmmviz import fit
from tests.series import BEST_KNOWN

SEEDS = 20
NEAR_ENOUGH = 0.02
PEER_STARTS = 20
# The tolerance at which `baum_welch` too has converged.
PEER_OPTIONS = {"n_iter": 2000, "tol": 1e-6}
IMPLEMENTATIONS = {"log": "hmmlearn", "scaling": "hmmlearn, with its faster scaling option"}


def hmmlearn_best(values: np.ndarray, states: int, family: str, implementation: str) -> float:
    column = values.reshape(-1, 1)
    kind = hmm.PoissonHMM if family == "poisson" else partial(hmm.GaussianHMM, covars_prior=0)
    best = -np.inf
    for seed in range(PEER_STARTS):
        # Some of its runs lose a state, and divide by 0.
        with np.errstate(invalid="ignore"):
            peer = kind(states, random_state=seed, implementation=implementation, **PEER_OPTIONS).fit(column)
        best = max(best, peer.monitor_.history[-1])
    return best


def main() -> None:
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    for name, values, family, states, best in BEST_KNOWN:
        scores = [fit(values, states, family, seed).log_likelihood for seed in range(SEEDS)]
        found = sum(score >= best - NEAR_ENOUGH for score in scores)
        work = f"Fit {name}, {states} states"
        verdict = "met" if found == SEEDS else "MISSED"
        print(f"| {work}: seeds that reach {best} | {found} of {SEEDS} | | | all | {verdict} |", flush=True)
        arguments = (values, states, family)
        peers = {title: partial(hmmlearn_best, *arguments, mode) for mode, title in IMPLEMENTATIONS.items()}
        times = side_by_side({"ours": partial(fit, *arguments), **peers})
        for title in peers:
            report(work, times["ours"], f"{PEER_STARTS} starts of {title}", times[title], target=10)
