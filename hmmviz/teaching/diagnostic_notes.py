"""The checks of a model against its data, in plain words and with their arithmetic."""

import math

import numpy as np

from hmmviz.algorithms.diagnostics.autocorrelation import Autocorrelation
from hmmviz.algorithms.diagnostics.forecast import ValueForecast
from hmmviz.algorithms.diagnostics.residuals import Residuals
from hmmviz.algorithms.diagnostics.states import StateUse
from hmmviz.model.models import HMM
from hmmviz.text.document import Block, Braced, Formula, Inline, counted, joined, paragraph, strong
from hmmviz.text.numbers import as_operand, at_a_glance, show, show_beside

MOST_TERMS = 6


def stay_formula(model: HMM, use: StateUse, state: int) -> list[Block]:
    name = model.states[state]
    if use.stays[state] == math.inf:
        return [paragraph(f"Nothing leads out of {name}, so a stay in it never ends.")]
    leaving = Braced([show(1 / use.stays[state])], "chance of leaving")
    return [Formula([f"Stay in {name} = 1 / ", leaving, " ≈ ", strong(show(use.stays[state], 4)), " steps"])]


def share_formula(model: HMM, use: StateUse, state: int) -> list[Block]:
    total = Braced([show(use.times[state])], "sum of its posteriors")
    positions = Braced([f"{round(use.times.sum()):,}"], "positions")
    share = strong(show(use.shares[state], 4))
    return [Formula([f"Share of {model.states[state]} = ", total, " / ", positions, " ≈ ", share])]


def forecast_in_words(model: HMM, ahead: ValueForecast, step: int) -> str:
    when = f"In {step + 1} steps" if step else "Next"
    return f"{when}: {_shown(ahead.means[step], ahead, step)} on average, and {_interval(model, ahead, step)}."


def _interval(model: HMM, ahead: ValueForecast, step: int) -> str:
    ends = ahead.lows[step], ahead.highs[step]
    low, high = (_shown(end, ahead, step) if model.family.is_density else model.label(end) for end in ends)
    level = f"{ahead.level:.0%}" if model.family.is_density else f"at least {ahead.level:.0%}"
    return f"{level} from {low} to {high}"


def _shown(value: float, ahead: ValueForecast, step: int) -> str:
    return show_beside(value, (ahead.highs[step] - ahead.lows[step]) / 10, 4)


def forecast_formula(model: HMM, ahead: ValueForecast, step: int) -> list[Block]:
    shares = ahead.states[step]
    possible = np.count_nonzero(shares)
    largest = sorted(np.argsort(-shares)[: min(possible, MOST_TERMS)].tolist())
    means = [as_operand(_shown(mean, ahead, step)) for mean in model.family.centres]
    terms: list[list[Inline]] = [
        [Braced([f"{at_a_glance(shares[state], 3)} × {means[state]}"], model.states[state])] for state in largest
    ]
    rest = [" + …"] if possible > MOST_TERMS else []
    text = f"Each state's chance after {counted(step + 1, 'step')} × its mean. Of their mixture, "
    return [
        Formula([*joined(terms, " + "), *rest, " ≈ ", strong(_shown(ahead.means[step], ahead, step))]),
        paragraph(text, _interval(model, ahead, step), ".", tone="muted"),
    ]


def residuals_in_words(residuals: Residuals) -> str:
    if not len(residuals.values):
        return "Every observation is missing."
    return f"A right model gives the line, and an sd near 1. Here it is {residuals.values.std():.2f}."


def residual_formula(model: HMM, residuals: Residuals, point: int, value: float, when: str) -> list[Block]:
    label = model.label(value)
    up_to = Braced([_tail(residuals.up_to[point])], f"P(≤ {label})")
    share: list[Inline] = [up_to]
    if not model.family.is_density:
        share = ["(", Braced([_tail(residuals.below[point])], f"P(< {label})"), " + ", up_to, ") / 2"]
    return [
        Formula(["Φ⁻¹(", *share, ") ≈ ", strong(show(residuals.values[point], 3))]),
        paragraph(f"{when}, given all the other observations. Φ is the normal distribution function.", tone="muted"),
    ]


def _tail(share: float) -> str:
    return f"1 − {show(1 - share, 3)}" if 0.999 < share < 1 else show(share, 4)


def autocorrelation_in_words(in_data: Autocorrelation, in_model: Autocorrelation) -> str:
    if not in_data.variance or not in_model.variance:
        return "What does not vary has no autocorrelation."
    if math.isnan(in_data.values[0]):
        return "Every pair at lag 1 has a gap, so the data has no autocorrelation there."
    data, model = (f"{part.values[0]:z.2f}".replace("-", "−") for part in (in_data, in_model))
    return f"At lag 1: {data} in the data, {model} in the model. Bars in the grey may be noise."


def autocorrelation_formula(
    model: HMM, in_data: Autocorrelation, in_model: Autocorrelation, lag: int, is_settled: bool
) -> list[Block]:
    blocks: list[Block] = []
    for title, part in (("Data", in_data), ("Model", in_model)):
        if not math.isnan(part.values[lag]):
            covariance = Braced([show(part.covariances[lag], 4)], f"covariance at lag {lag + 1}")
            variance = Braced([show(part.variance, 4)], "variance")
            blocks.append(
                Formula([f"{title}: ", covariance, " / ", variance, " ≈ ", strong(show(part.values[lag], 3))])
            )
    shares = "long-run shares" if is_settled else "shares in the data, since the chain does not return to them all"
    summed = "Summed over the symbols, each as 0 or 1. " if model.has_symbols else ""
    return [*blocks, paragraph(f"{summed}The model's states have their {shares}.", tone="muted")]
