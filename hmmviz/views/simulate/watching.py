"""One sampled sequence as it is made, state by state."""

from dataclasses import dataclass

import numpy as np

from hmmviz.algorithms.sampling import full_walk
from hmmviz.figures.strips import Strip, strips_figure, strips_height
from hmmviz.model.table import Entry
from hmmviz.text.document import strong
from hmmviz.text.numbers import show_parameter
from hmmviz.views.core.actions import Change
from hmmviz.views.core.context import Context
from hmmviz.views.core.panels import Board, Panel, Player
from hmmviz.views.core.screen import COLUMNS
from hmmviz.views.core.settings import Cause, Whole, declare
from hmmviz.views.shared.diagram import diagram_panel
from hmmviz.views.simulate.drawing import LENGTH, SEED, SERIES, length_setting

LONGEST_WALK = 2000
TAPE_CELL_WIDTH = 44
TAPE_LABEL_WIDTH = 80

STEP = declare(Whole(key="simulate.walk", lapses_with=(Cause.OTHER_WORK, SERIES, LENGTH, SEED)))


def board(context: Context) -> Board:
    wanted = context[length_setting(context)]
    length = min(wanted, LONGEST_WALK)
    states, symbols = context.memory.result(full_walk, context.hmm, length, context[SEED], context[SERIES] - 1)
    walk = _Walk(context, states, symbols, is_abridged=length < wanted)
    position = context[STEP.narrowed(high=len(states))]
    player = Player(
        key=f"walk {context[SERIES]} {context[SEED]}",
        count=len(states) + 1,
        position=position,
        move=lambda step: Change({STEP: step}),
        frame=walk.frame,
        label=lambda step: f"Step {step:,} of {len(states):,}",
        interval=700,
    )
    return Board(player, walk.used(position))


@dataclass(frozen=True, eq=False)
class _Walk:
    """A silent visit's symbol is negative."""

    context: Context
    states: np.ndarray
    symbols: np.ndarray
    is_abridged: bool

    def used(self, step: int) -> list[Entry]:
        """The move into this step's state, and its emission if it has one."""
        if not step:
            return []
        state = int(self.states[step - 1])
        symbol = int(self.symbols[step - 1])
        move = Entry("initial", 0, state) if step == 1 else Entry("transitions", int(self.states[step - 2]), state)
        return [move, Entry("emissions", state, symbol)] if symbol >= 0 and self.context.is_hidden else [move]

    def words(self, step: int) -> str:
        if not step:
            return "Press Play or Next. A state is drawn from the start probabilities, and emits a symbol."
        model = self.context.hmm
        move, *emissions = self.used(step)
        way = "Start in" if step == 1 else f"From {model.states[move.row]}, go to"
        text = f"{way} {model.states[move.column]}, with probability {show_parameter(model.exact(move))}."
        for emission in emissions:
            chance = show_parameter(model.exact(emission))
            text += f" It emits {model.alphabet[emission.column]}, with probability {chance}."
        if model.is_end[move.column]:
            return f"{text} That is the end."
        if step == len(self.states) and self.is_abridged:
            return f"{text} The series goes on, but only its first {LONGEST_WALK:,} symbols are played."
        if step == len(self.states) and model.has_end:
            return f"{text} Here it is cut, before its end."
        return f"{text} It is silent." if model.is_silent[move.column] else text

    def frame(self, step: int) -> list[Panel]:
        context = self.context
        emitted = np.flatnonzero(self.symbols[:step] >= 0)
        room = (context.screen.panel_width() - TAPE_LABEL_WIDTH) // TAPE_CELL_WIDTH
        shown = emitted[-room:]
        strips = [Strip("States", self.states[shown], context.model.states)]
        if context.is_hidden:
            strips.insert(0, Strip("Symbols", self.symbols[shown], context.model.alphabet, is_states=False))
        tape = Panel(
            key="tape",
            title=[strong("Tape"), " ", self.words(step)],
            figure=lambda size: strips_figure(strips, size, first=len(emitted) - len(shown) + 1, length=room),
            height=strips_height(strips, 28),
        )
        token = int(self.states[step - 1]) if step else None
        height = context.screen.share(0.46)
        return [diagram_panel(context, span=COLUMNS, height=height, lit=self.used(step), token=token), tape]
