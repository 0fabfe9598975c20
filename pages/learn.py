"""Learn: training starts by itself, and can then be scrubbed through."""

from hmmviz.model.errors import InputError
from hmmviz.ui import controls
from hmmviz.ui.board import board
from hmmviz.ui.panels.learning import Replay, counting_panels, progress_panel
from hmmviz.ui.shell import beside_grids
from hmmviz.ui.training_setup import job_for, training_controls
from hmmviz.ui.workspace import Workspace

# A job that is done within this many seconds never shows its progress.
PATIENCE = 0.25


def learn(space: Workspace) -> None:
    data, plan = training_controls(space)
    if plan.method == "counting":
        board(space, counting_panels(space, data, plan))
        return
    # Adopting a result changes the model; training again at once would replace what was just adopted.
    is_adopted = space.scratch.get("adopted") == (space.model, plan.settings, data.source)
    data, job = space.scratch["shown"] = space.scratch["shown"] if is_adopted else (data, job_for(space, plan))
    if not job.is_done(PATIENCE):
        board(space, [progress_panel(job)], poll=True)
        return
    if job.error:
        raise InputError(str(job.error))
    board(space, Replay(space, data, job).player())
    if job.was_stopped or is_adopted:
        controls.button(space, "Train again", lambda: space.scratch.update(job=None, adopted=None))


beside_grids(learn)
