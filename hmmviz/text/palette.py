"""Each state's colour, the same in every figure, grid and sentence."""

# The first six are Okabe and Ito's colour-blind-safe colours. Past them, a state's name must tell it apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c8c8c")
_MORE = ("#aa4499", "#999933", "#6f63c6", "#44aa99", "#cc6677")
STATE_COLOURS = _COLOURS + _MORE
# Shares of the way to white, or to black. They are small, so that a name in any shade reads in both themes.
_SHADES = (0, 0.24, -0.16, 0.12)


def state_colour(state: int) -> str:
    return STATE_COLOURS[state % len(STATE_COLOURS)]


def member_colour(group: int, member: int) -> str:
    """The group's colour for its first state, and darker or lighter shades of it for the others."""
    shade = _SHADES[member % len(_SHADES)]
    limit = 255 if shade > 0 else 0
    channels = bytes.fromhex(state_colour(group)[1:])
    return "#" + bytes(round(channel + abs(shade) * (limit - channel)) for channel in channels).hex()
