"""What the fits of several sizes say, in plain words, and the arithmetic of their scores."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hmmviz.algorithms.fitting import Fit
from hmmviz.algorithms.fitting.choice import has_narrow_state, preferred
from hmmviz.teaching.notation import nouns_for
from hmmviz.text.document import Block, Braced, Formula, Inline, counted, listed, paragraph, strong


class Score(NamedTuple):
    title: str
    shown: Callable[[float], str]


def _fixed(value: float, places: int = 3) -> str:
    """Scores are compared by their differences, so all have the same decimals."""
    return f"{value:,.{places}f}".replace("-", "−")


# By the attributes of a Fit.
SCORES = {
    "log_likelihood": Score("Log-likelihood", _fixed),
    "parameters": Score("Free", "{:,}".format),
    "aic": Score("AIC", _fixed),
    "bic": Score("BIC", _fixed),
}


def verdict(fits: Sequence[Fit]) -> list[Block]:
    by_aic = preferred(fits, "aic")
    by_bic = preferred(fits, "bic")
    if by_aic is None or by_bic is None or sum(not fit.collapsed for fit in fits) == 1 or fits[-1].stopped:
        return []
    if by_aic is by_bic:
        return [paragraph(strong(f"AIC and BIC agree on {counted(by_aic.states, 'state')}."), " Lower is better.")]
    disagreement = f"They disagree: AIC prefers {counted(by_aic.states, 'state')}, and BIC {by_bic.states}."
    why = " BIC charges more for each parameter." if by_bic.states < by_aic.states else ""
    return [paragraph(strong(disagreement), f" Lower is better.{why}")]


def doubts(fits: Sequence[Fit], suggested: str, outlier: float | None) -> list[Block]:
    """`suggested` is the family that the data looks most like."""
    notes: list[Block] = []
    last = fits[-1]
    if last.stopped:
        notes.append(paragraph(f"Stopped during {counted(last.states, 'state')}, which is left out.", tone="muted"))
    elif (last.model.family.name, suggested) == ("poisson", "gaussian"):
        text = "These numbers vary more than Poisson counts do, and states are spent on that. Try the Gaussian family."
        notes.append(paragraph(text, tone="warning"))
    elif last is preferred(fits, "bic") and last.states > 2:
        text = f"BIC is still falling at {last.states} states: the data may need more, or have a trend or a cycle."
        notes.append(paragraph(text, tone="warning"))
    if outlier is not None and any(fit.collapsed_starts for fit in fits):
        text = (
            f"{last.model.label(outlier)} is far from the other values, and a state that takes it alone collapses. "
            "If it is an error or stands for a gap, put ? in its place."
        )
        notes.append(paragraph(text, tone="warning"))
    if failed := [fit for fit in fits if fit.collapsed]:
        notes.append(paragraph(f"At {_sizes(failed)} every start collapsed, so that is no fit.", tone="warning"))
    if spiky := [fit for fit in fits if has_narrow_state(fit) and not fit.collapsed]:
        text = f"At {_sizes(spiky)}, a narrow state may hold only a few like values."
        notes.append(paragraph(text, tone="muted"))
    if collapsed := sum(fit.collapsed_starts for fit in fits):
        starts = sum(fit.starts for fit in fits if fit.states > 1)
        text = f"{collapsed:,} of {starts:,} starts collapsed on one value, and were set aside."
        notes.append(paragraph(text, tone="muted"))
    return notes


def _sizes(fits: Sequence[Fit]) -> str:
    return f"{listed([str(fit.states) for fit in fits])} states"


def score_formula(fit: Fit, name: str) -> list[Block]:
    result = strong(SCORES[name].shown(getattr(fit, name)))
    if name == "log_likelihood":
        return [paragraph(result, " is the natural log of the ", _how_found(fit))]
    if name == "parameters":
        return [Formula([*_parameter_terms(fit), " = ", result]), paragraph(_WHY_ONE_FEWER, tone="muted")]
    misfit: list[Inline] = ["−2 × ", Braced([f"({_fixed(fit.log_likelihood, 4)})"], "log-likelihood")]
    charge: Inline = "2" if name == "aic" else Braced([f"ln {fit.observations:,}"], "observations")
    parameters = Braced([f"{fit.parameters:,}"], "free parameters")
    return [Formula([f"{SCORES[name].title} = ", *misfit, " + ", charge, " × ", parameters, " ≈ ", result])]


_WHY_ONE_FEWER = "These are the free parameters. A row of probabilities sums to 1, so its last entry is not free."


def _how_found(fit: Fit) -> str:
    chance = nouns_for(fit.model).chance
    if fit.states == 1:
        return f"{chance} of the data when one state emits it all."
    starts = counted(fit.starts, "start")
    aside = f", of which {fit.collapsed_starts:,} collapsed" if fit.collapsed_starts else ""
    return f"{chance} of the data under the best of {starts}{aside}. More states tend to raise it, needed or not."


def _parameter_terms(fit: Fit) -> list[Inline]:
    size = fit.states
    each = (fit.parameters - size**2 + 1) // size
    return [
        Braced([str(size - 1)], "start"),
        " + ",
        Braced([f"{size} × {size - 1}"], "transitions"),
        " + ",
        Braced([f"{size} × {each:,}"], "emissions"),
    ]
