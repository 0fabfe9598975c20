"""The same jobs in hmmlearn and dynamax. Each returns a function to time, whose result can be checked."""

import logging
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from dynamax.hidden_markov_model import inference
from hmmlearn.hmm import CategoricalHMM

from hmmviz import HMM

jax.config.update("jax_enable_x64", True)
logging.getLogger("hmmlearn").setLevel(logging.ERROR)


def hmmlearn_model(model: HMM, mode: str, iterations: int = 1) -> CategoricalHMM:
    peer = CategoricalHMM(
        len(model.states),
        n_features=len(model.symbols),
        n_iter=iterations,
        tol=-np.inf,
        init_params="",
        implementation=mode,
    )
    peer.startprob_, peer.transmat_, peer.emissionprob_ = model.initial, model.transitions, model.emissions
    return peer


def hmmlearn_job(task: str, model: HMM, data: np.ndarray, mode: str) -> Callable[[], Any]:
    """`data` has a row for each sequence."""
    peer, column, lengths = hmmlearn_model(model, mode), data.reshape(-1, 1), [data.shape[1]] * len(data)

    def iterate() -> np.ndarray:
        peer.startprob_, peer.transmat_, peer.emissionprob_ = model.initial, model.transitions, model.emissions
        return peer.fit(column, lengths).transmat_

    return {
        "likelihood": lambda: peer.score(column, lengths),
        "posterior": lambda: peer.predict_proba(column, lengths),
        "Viterbi": lambda: peer.predict(column, lengths),
        "Baum-Welch": iterate,
    }[task]


def dynamax_job(task: str, model: HMM, data: np.ndarray) -> Callable[[], Any]:
    """Its inference functions, jitted whole and with the data already on the device: the least work it can do."""

    def one(start: Any, steps: Any, emissions: Any, sequence: Any) -> Any:
        arguments = (start, steps, jnp.log(emissions).T[sequence])
        if task == "likelihood":
            return inference.hmm_filter(*arguments).marginal_loglik
        if task == "Viterbi":
            return inference.hmm_posterior_mode(*arguments)
        result = (inference.hmm_smoother if task == "posterior" else inference.hmm_two_filter_smoother)(*arguments)
        if task == "posterior":
            return result.smoothed_probs
        emitted = jax.ops.segment_sum(result.smoothed_probs, sequence, emissions.shape[1]).T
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

    arrays = [jnp.asarray(array) for array in (model.initial, model.transitions, model.emissions, data)]
    return lambda: jax.block_until_ready(every(*arrays))[0]
