"""The same jobs in hmmlearn and dynamax. Each returns a function to time, whose result can be checked."""

import logging
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from dynamax.hidden_markov_model import inference
from hmmlearn import hmm
from jax.scipy import stats

from hmmviz import HMM, GaussianHMM, PoissonHMM

jax.config.update("jax_enable_x64", True)
logging.getLogger("hmmlearn").setLevel(logging.ERROR)


def hmmlearn_model(model: HMM, mode: str, iterations: int = 1) -> Any:
    """Without hmmlearn's priors and floors."""
    settings = {"n_iter": iterations, "tol": -np.inf, "init_params": "", "implementation": mode}
    size = len(model.states)
    if isinstance(model, GaussianHMM):
        peer = hmm.GaussianHMM(size, covars_prior=0, min_covar=0, **settings)
    elif isinstance(model, PoissonHMM):
        peer = hmm.PoissonHMM(size, **settings)
    else:
        peer = hmm.CategoricalHMM(size, n_features=len(model.symbols), **settings)
    _set_parameters(peer, model)
    return peer


def _set_parameters(peer: Any, model: HMM) -> None:
    peer.startprob_ = model.initial
    peer.transmat_ = model.transitions
    if isinstance(model, GaussianHMM):
        peer.means_ = model.means[:, None]
        peer.covars_ = model.sds[:, None] ** 2
    elif isinstance(model, PoissonHMM):
        peer.lambdas_ = model.rates[:, None]
    else:
        peer.emissionprob_ = model.emissions


def hmmlearn_job(task: str, model: HMM, data: np.ndarray, mode: str) -> Callable[[], Any]:
    """`data` has a row for each sequence."""
    peer = hmmlearn_model(model, mode)
    column = data.reshape(-1, 1)
    lengths = [data.shape[1]] * len(data)

    def iterate() -> np.ndarray:
        _set_parameters(peer, model)
        return peer.fit(column, lengths).transmat_

    return {
        "likelihood": lambda: peer.score(column, lengths),
        "posterior": lambda: peer.predict_proba(column, lengths),
        "Viterbi": lambda: peer.predict(column, lengths),
        "Baum-Welch": iterate,
    }[task]


def _log_likelihoods(model: HMM, numbers: Any, sequence: Any) -> Any:
    """As [time, state]."""
    if isinstance(model, GaussianHMM):
        return stats.norm.logpdf(sequence[:, None], numbers[:, 0], numbers[:, 1])
    if isinstance(model, PoissonHMM):
        return stats.poisson.logpmf(sequence[:, None], numbers[:, 0])
    return jnp.log(numbers).T[sequence]


def _emission_sums(model: HMM, smoothed: Any, sequence: Any) -> Any:
    """What the emissions are re-estimated from, as [state, sum]."""
    if model.has_symbols:
        return jax.ops.segment_sum(smoothed, sequence, len(model.symbols)).T
    return smoothed.T @ jnp.vander(sequence.astype(float), len(model.family.columns) + 1)


def dynamax_job(task: str, model: HMM, data: np.ndarray) -> Callable[[], Any]:
    """Its inference functions, jitted whole and with the data already on the device: the least work it can do."""

    def one(start: Any, steps: Any, emissions: Any, sequence: Any) -> Any:
        arguments = (start, steps, _log_likelihoods(model, emissions, sequence))
        if task == "likelihood":
            return inference.hmm_filter(*arguments).marginal_loglik
        if task == "Viterbi":
            return inference.hmm_posterior_mode(*arguments)
        result = (inference.hmm_smoother if task == "posterior" else inference.hmm_two_filter_smoother)(*arguments)
        if task == "posterior":
            return result.smoothed_probs
        emitted = _emission_sums(model, result.smoothed_probs, sequence)
        return result.trans_probs, emitted, result.smoothed_probs[0]

    @jax.jit
    def every(start: Any, steps: Any, emissions: Any, sequences: Any) -> Any:
        if len(sequences) == 1:
            results = jax.tree.map(lambda x: x[None], one(start, steps, emissions, sequences[0]))
        else:
            results = jax.vmap(one, (None, None, None, 0))(start, steps, emissions, sequences)
        if task == "Baum-Welch":
            return [counts.sum(0) / counts.sum(0).sum(-1, keepdims=True) for counts in results]
        return [results.sum() if task == "likelihood" else results]

    arrays = [jnp.asarray(array) for array in (model.initial, model.transitions, model.family.numbers, data)]
    return lambda: jax.block_until_ready(every(*arrays))[0]
