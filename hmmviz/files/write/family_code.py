"""The lines of an exported script that differ among the families of numbers."""

from typing import NamedTuple


class FamilyCode(NamedTuple):
    """Each parameter is an array with a number for each state, under its own name.

    `log_likelihood` is of the values `x` under state `j`. `estimate` refits state `j` to `seen` with the weights `w`.
    """

    log_likelihood: str
    estimate: str
    hmmlearn_class: str
    hmmlearn_parameters: str


FAMILY_CODE = {
    "gaussian": FamilyCode(
        log_likelihood="""\
    z = (x - means[j]) / sds[j]
    return -z**2 / 2 - np.log(sds[j] * np.sqrt(2 * np.pi))""",
        estimate="""\
        means[j] = np.average(seen, weights=w)
        sds[j] = np.sqrt(np.average((seen - means[j]) ** 2, weights=w))""",
        hmmlearn_class="GaussianHMM",
        hmmlearn_parameters="model.means_ = means[:, None]\nmodel.covars_ = sds[:, None] ** 2",
    ),
    "poisson": FamilyCode(
        log_likelihood="""\
    if rates[j] == 0:
        return np.where(x == 0, 0, -np.inf)
    log_factorials = np.array([math.lgamma(count + 1) for count in x])
    return x * np.log(rates[j]) - rates[j] - log_factorials""",
        estimate="""\
        rates[j] = np.average(seen, weights=w)""",
        hmmlearn_class="PoissonHMM",
        hmmlearn_parameters="model.lambdas_ = rates[:, None]",
    ),
}
