"""Short Python scripts that rebuild a model and print the same likelihood. Names go in as literals only."""

import numpy as np

from hmmviz.files.model_file import table_by_name
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.observations import as_text


def hmmviz_script(model: Model, codes: np.ndarray) -> str:
    lines = ["import hmmviz", "", f"model = hmmviz.{type(model).__name__}(", f"    states={list(model.states)!r},"]
    if isinstance(model, HMM):
        lines.append(f"    symbols={list(model.symbols)!r},")
    for name in model.tables:
        rows = table_by_name(model, name)
        body = "".join(f"        {state!r}: {row!r},\n" for state, row in rows.items())
        lines.append(f"    initial={rows['']!r}," if name == "initial" else f"    {name}={{\n{body}    }},")
    lines.append(")")
    if len(codes):
        lines.append(f"observations = {as_text(model.alphabet, codes)!r}")
        lines.append('print("log-likelihood:", hmmviz.forward(model, observations).log_probability)')
    return "\n".join(lines) + "\n"


def hmmlearn_obstacle(model: Model, codes: np.ndarray) -> str | None:
    """Why hmmlearn cannot give the same likelihood, if it cannot."""
    hmm = as_hmm(model)
    if hmm.silent_order:
        return "hmmlearn has no silent or end states, so it cannot express this model."
    if not all(np.allclose(table.values.sum(axis=1), 1) for table in hmm.tables.values()):
        return "hmmlearn needs every row to sum to exactly 1. Normalise the rounded rows first."
    if (codes == len(hmm.symbols)).any():
        return "hmmlearn has no missing observations, so it cannot score this sequence."
    return None


def hmmlearn_script(model: Model, codes: np.ndarray) -> str:
    if obstacle := hmmlearn_obstacle(model, codes):
        raise InputError(obstacle)
    hmm = as_hmm(model)
    lines = [
        "import numpy as np",
        "from hmmlearn.hmm import CategoricalHMM",
        "",
        f"states = {list(hmm.states)!r}",
        f"symbols = {list(hmm.symbols)!r}",
        'model = CategoricalHMM(n_components=len(states), n_features=len(symbols), init_params="")',
        f"model.startprob_ = np.array({hmm.initial.tolist()!r})",
    ]
    for attribute, table in (("transmat_", hmm.transitions), ("emissionprob_", hmm.emissions)):
        lines += [f"model.{attribute} = np.array([", *(f"    {row!r}," for row in table.tolist()), "])"]
    if len(codes):
        lines.append(f"observations = np.array({codes.tolist()!r}).reshape(-1, 1)  # positions in symbols")
        lines.append('print("log-likelihood:", model.score(observations))')
    return "\n".join(lines) + "\n"
