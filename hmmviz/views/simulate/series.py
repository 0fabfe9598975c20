"""Several sampled sequences side by side."""

from hmmviz.algorithms.long_run import long_run
from hmmviz.figures.strips import Strip, strips_figure, strips_height
from hmmviz.model.ranges import as_measured
from hmmviz.model.work import Record
from hmmviz.text.document import Block, Inline, Span, counted, paragraph
from hmmviz.text.numbers import show
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.controls import button, number
from hmmviz.views.core.panels import Board, Panel, heading
from hmmviz.views.core.settings import Flag, declare
from hmmviz.views.simulate.drawing import SERIES, cut_notice, observed_strip, sample_of

MOST_SERIES = 8
MOST_IN_KEY = 24
# Of a row.
STATES_UNDER_NUMBERS = 0.6

REVEAL = declare(Flag(key="simulate.reveal", label="Reveal the states", default=True))


def board(context: Context) -> Board:
    drawn = sample_of(context)
    model = drawn.model
    count = min(len(drawn), MOST_SERIES)
    strips = []
    for n in range(count):
        strips.append(observed_strip(context, f"Series {n + 1}", drawn.batch[n], payload=n, gap_above=9))
        if context[REVEAL] and context.is_hidden:
            rows = STATES_UNDER_NUMBERS if model.numeric else 1
            path = drawn.state_batch[n]
            strips.append(Strip("states", path, model.states, payload=n, gap_above=1, rows=rows, colours=model.colours))

    def send(n: int) -> Change:
        states = drawn.state_batch[n] if context.is_hidden else None
        values = as_measured(model.numeric, drawn.batch[n]) if model.numeric else drawn.batch[n]
        record = Record.of(context.model, values, f"Series {n + 1}", states)
        return Change({SERIES: n + 1}, work=context.work.with_added(record), page="explore")

    series = SERIES.narrowed(high=len(drawn))
    panel = Panel(
        key="series",
        title=heading(f"The first {count} of {counted(len(drawn), 'sequence')}", "click one to send it to the trellis"),
        controls=[number(context, series), button("Send it to the trellis", lambda: send(context[series] - 1))],
        figure=lambda size: strips_figure(strips, size),
        height=strips_height(strips, 18 if model.numeric else 21),
        alt=f"{count} sampled sequences as strips. Download them to read them.",
        blocks=[*_colour_key(context), *cut_notice(drawn, len(drawn))],
        on_click=lambda n: send(n) if n < len(drawn) else None,
    )
    return Board([panel])


def _colour_key(context: Context) -> list[Block]:
    if not context[REVEAL] or len(context.model.states) > MOST_IN_KEY:
        return []
    stays = long_run(context.hmm).expected_stays
    parts: list[Inline] = []
    for state, name in enumerate(context.model.states):
        if not context.hmm.is_silent[state]:
            parts += [Span(f"■ {name}", state=state), Span(f" (mean stay {show(stays[state], 3)})  ", "muted")]
    return [paragraph(*parts)]
