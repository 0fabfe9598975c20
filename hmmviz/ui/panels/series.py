"""Sampled sequences to look at: one as it is made, and several side by side."""

import numpy as np

from hmmviz.algorithms.sampling import Sample, full_walk
from hmmviz.figures.strips import Strip, strips_figure, strips_height
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.model.work import Record
from hmmviz.text.document import Span, counted, paragraph, strong
from hmmviz.text.numbers import show_parameter
from hmmviz.ui.board import Button, Panel, Player, screen
from hmmviz.ui.panels.histograms import cut_notice
from hmmviz.ui.panels.shared import diagram_panel
from hmmviz.ui.workspace import Workspace

MOST_SERIES = 8
LONGEST_WALK = 2000
TAPE_CELL = 44


def series_panel(space: Workspace, drawn: Sample, reveal: bool) -> Panel:
    model, strips = drawn.model, []
    is_hidden, count = isinstance(space.model, HMM), min(len(drawn), MOST_SERIES)
    for n in range(count):
        strips.append(Strip(f"Series {n + 1}", drawn.symbol_indices[drawn.span(n)], model.symbols, not is_hidden, n, 9))
        if reveal and is_hidden:
            strips.append(Strip("states", drawn.state_indices[drawn.span(n)], model.states, True, n, 1))

    def send(n: int) -> None:
        states = drawn.state_indices[drawn.span(n)] if is_hidden else None
        space.set_record(Record.of(space.model, drawn.symbol_indices[drawn.span(n)], f"Series {n + 1}", states))
        space.next_page = "explore"

    key = [
        part
        for s, name in enumerate(model.states)
        if not model.is_silent[s]
        for part in (Span(f"■ {name}", state=s), "  ")
    ]
    return Panel(
        "series",
        [
            strong(f"The first {count} of {counted(len(drawn), 'sequence')}"),
            Span(" click one to send it to the trellis", "muted"),
        ],
        figure=lambda size: strips_figure(strips, size),
        height=strips_height(strips, 21),
        alt=f"{count} sampled sequences as strips. Download them to read them.",
        blocks=[paragraph(*key), *cut_notice(drawn, len(drawn))] if reveal else cut_notice(drawn, len(drawn)),
        controls=[Button("Send series 1", lambda: send(0))],
        on_click=send,
    )


def walk_player(space: Workspace, length: int, seed: int) -> tuple[Player, list[Entry]]:
    """The first sequence, state by state; and the entries that its present step used."""
    model = space.hmm
    states, symbols = full_walk(model, min(length, LONGEST_WALK), seed)
    is_hidden = isinstance(space.model, HMM)

    def used(position: int) -> list[Entry]:
        if not position:
            return []
        state, symbol = int(states[position - 1]), int(symbols[position - 1])
        move = Entry("initial", 0, state) if position == 1 else Entry("transitions", int(states[position - 2]), state)
        return [move, Entry("emissions", state, symbol)] if symbol >= 0 and is_hidden else [move]

    def words(position: int) -> str:
        if not position:
            return "Press Play or Next. A state is drawn from the start probabilities, and emits a symbol."
        move, *emission = used(position)
        name, chances = model.states[move.column], [show_parameter(model.exact(entry)) for entry in used(position)]
        way = "Start in" if position == 1 else f"From {model.states[move.row]}, go to"
        text = f"{way} {name}, with probability {chances[0]}."
        if emission:
            return f"{text} It emits {model.symbols[emission[0].column]}, with probability {chances[1]}."
        return text + (" That is the end." if model.is_end[move.column] else " It is silent." * is_hidden)

    def frame(position: int) -> list[Panel]:
        emitted, fit = np.flatnonzero(symbols[:position] >= 0), (screen(space).panel_width() - 80) // TAPE_CELL
        tape = [Strip("Symbols", symbols[emitted[-fit:]], model.symbols, False)] * is_hidden
        tape.append(Strip("States", states[emitted[-fit:]], model.states))
        first, token = max(len(emitted) - fit, 0) + 1, int(states[position - 1]) if position else None
        return [
            diagram_panel(space, 12, screen(space).share(0.46), used(position), token=token),
            Panel(
                "tape",
                [strong("Tape"), " ", words(position)],
                12,
                lambda size: strips_figure(tape, size, first, fit),
                strips_height(tape, 28),
            ),
        ]

    player = Player("simulate.walk", len(states) + 1, frame, lambda p: f"Step {p:,} of {len(states):,}", interval=700)
    return player, used(space.view.whole(player.key, 0, len(states)))
