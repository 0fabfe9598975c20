"""Each state's colour, the same in every figure, grid and sentence."""

# The first six are Okabe and Ito's colour-blind-safe colours. Past them, a state's name must tell it apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c8c8c")
_MORE = ("#aa4499", "#999933", "#6f63c6", "#44aa99", "#cc6677")
STATE_COLOURS = _COLOURS + _MORE


def state_colour(state: int) -> str:
    return STATE_COLOURS[state % len(STATE_COLOURS)]
