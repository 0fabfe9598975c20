"""Keeping a row's sum at 1 while its cells are typed in."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from hmmviz.model.errors import ModelError
from hmmviz.model.table import sums_to_one
from hmmviz.text.numbers import decimal_places, show

Row = list[Fraction]


def rebalanced(
    row: Sequence[Fraction],
    entered: Mapping[int, Fraction],
    earlier: Mapping[int, Fraction] | None = None,
    closed: Collection[int] = (),
) -> Row:
    """The row with `entered` put in, and the difference absorbed by the other cells.

    `earlier` holds what was typed before, oldest first. Cells never typed in absorb first, then typed ones
    from the oldest, and zeros last. Zeros in `closed` never do.
    """
    earlier = earlier or {}
    typed = {**{column: value for column, value in earlier.items() if column not in entered}, **entered}
    result = [typed.get(column, value) for column, value in enumerate(row)]
    free = [column for column, value in enumerate(row) if value and column not in typed]
    completes_row = not free and any(earlier.get(column) != row[column] for column in entered)
    if len(entered) == len(row) or sum(entered.values()) > 1:
        if not sums_to_one(sum(entered.values())):
            raise ModelError(f"the row would sum to {show(sum(entered.values(), Fraction(0)))}, not 1")
        return [entered.get(column, Fraction(0)) for column in range(len(row))]
    if completes_row and _is_rounded_from_one(result):
        return result
    older = [[column] for column in typed if column not in entered and result[column]]
    zeros = [column for column, value in enumerate(result) if not value and column not in {*entered, *closed}]
    for group in (free, *older, [column for column in zeros if column not in typed], zeros[:1]):
        difference = 1 - sum(result)
        if difference and group:
            weights = [result[column] or Fraction(1) for column in group]
            total = max(sum(result[column] for column in group) + difference, Fraction(0))
            for column, value in zip(group, shared_out(Fraction(total), weights)):
                result[column] = value
    if sum(result) != 1:
        raise ModelError("no other cell of this row can take the rest")
    return result


def _is_rounded_from_one(row: Row) -> bool:
    """Whether the row reads like 0.333, 0.333, 0.333 from a printed table."""
    places = [decimal_places(value) for value in row if value]
    if not places or None in places or not sums_to_one(sum(row)):
        return False
    return abs(sum(row, Fraction(-1))) < Fraction(len(places), 2 * 10 ** max(place or 0 for place in places))


def shared_out(total: Fraction, weights: Sequence[Fraction], places: int = 3) -> Row:
    """`total` in proportion to `weights`, as short decimals that add up exactly. No share is rounded to 0."""
    scale = total / sum(weights)
    shares = [weight * scale for weight in weights]
    if not total or (decimal_places(total) is None and all(share.denominator < 1000 for share in shares)):
        return shares
    largest = shares.index(max(shares))
    while True:
        short = [_shortened(share, places) for share in shares]
        short[largest] += total - sum(short)
        if abs(short[largest] - shares[largest]) <= shares[largest] / 50:
            return short
        places += 1


def _shortened(value: Fraction, places: int) -> Fraction:
    if value * 10**places >= 10:
        return round(value, places)
    return Fraction(f"{max(float(value), 1e-300):.{places - 2}e}") if value else value


def normalised(row: Sequence[Fraction]) -> Row:
    """The row divided by its sum, exactly. A row of zeros stays."""
    total = sum(row)
    return [value / total for value in row] if total else list(row)
