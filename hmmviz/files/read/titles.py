"""The words by which people say what a table or a column holds."""

import re

from hmmviz.model.table import TableName


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


SYMBOL_COLUMN = _words(
    r"(observed )?(symbol|obs|observation|observed|emission|output|outcome|roll|toss|base|value|data|word|token)(e?s)?"
)
STATE_COLUMN = _words(r"((true|hidden) ?)?(state|label|path|truth|hidden|tag|regime)s?")
GROUP_COLUMN = _words(
    r"(sequence|seq|series|record|name|subject|participant|user|customer|patient|session|sentence|chain|run|group"
    r"|episode|subj|person|individual|trajectory|game)s? ?(id|name|number|no)?|(.* )?id"
)
TIME_COLUMN = _words(
    r"t|n|i|no|nr|idx|index|row ?(names)?|time ?(step|stamp)?|step|position|pos|trial|period|date ?(time)?|year"
    r"|quarter|month|week|day|hour|unnamed \d+"
)
RISING_COLUMN = _words(r"t|time ?(step|stamp)?|step|position|pos|date ?(time)?|year")
ROW_NUMBER_COLUMN = _words(r"|idx|index|row ?(names)?|unnamed \d+")
TALLY_COLUMN = _words(r"counts?|freq(uency)?")
COUNT_COLUMN = _words(r"(.* )?(counts?|cases|events)|n|num(ber)? .*")
# What R and MATLAB call a column that has no name.
DEFAULT_COLUMN = _words(r"x|v1|var1")

SOURCE_COLUMN = _words(r"(state )?(from|source|src|origin|current|previous|prev|today)( state)?|state|row \d|i|var1")
TARGET_COLUMN = _words(r"(state )?(to|target|dst|dest|destination|next|tomorrow)( state)?|j|var2")
WEIGHT_COLUMN = _words(r"p|n|probs?|(transition )?probability|weight|count|freq|frequency")

STATE_LIST = _words(r"(hidden )?states?( names?| space)?")
SYMBOL_LIST = _words(r"symbols?( names?)?|alphabet|vocab(ulary)?|obs|observ(ation|able)s?( names?| space)?")
START_STATE = _words(r"start|begin")
START_LABEL = _words(r"s|bos|start(ing)?( .*)?|begin|init(ial)?( .*)?|prior|pi|π")

_ROLES: dict[TableName, re.Pattern[str]] = {
    "initial": _words(r"\b(start|init|prior)|^(pi|π|p0|pi0|delta)$"),
    "emissions": _words(r"\b(emis|emit|output|sensor|obs\w* (prob|matri|model|lik|p\b))|^[be]$"),
    "transitions": _words(r"\btrans(?!pos)|^(a|tpm|gamma|tr)$"),
}


def says(pattern: re.Pattern[str], label: str) -> bool:
    return bool(pattern.fullmatch(_plain(label)))


def _plain(label: str) -> str:
    """`trueState`, `true_state` and `True state (t)` as the same words."""
    without_unit = re.sub(r"(?<=\w)\s*[(（\[].*", "", label[:200])
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_unit)))


def names_a_column(label: str) -> bool:
    patterns = (SYMBOL_COLUMN, STATE_COLUMN, GROUP_COLUMN, TIME_COLUMN, DEFAULT_COLUMN)
    return any(says(pattern, label) for pattern in patterns)


def is_start(label: str) -> bool:
    """`<s>` is the start, but a plain `S` is as likely to be Sunny."""
    return says(START_LABEL, label) and label not in ("s", "S", "</s>")


def role_of(title: str) -> TableName | None:
    """Which of a model's tables this is the title of, if it names just one."""
    roles = [role for role, pattern in _ROLES.items() if pattern.search(_plain(title))]
    return roles[0] if len(roles) == 1 else None
