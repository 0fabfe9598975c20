"""Results and undo history are bounded in bytes, across visitors."""

from hmmviz.model.edits import new_model
from hmmviz.model.work import Record, Work
from hmmviz.ui.session.visitors import Visitors
from tests.ui.screen import UNDO, Screen

LENGTH = 20_000
STATES = 10
TRELLIS_BYTES = 8 * STATES * LENGTH
PLENTY = 10**12


def long_screen():
    screen = Screen(Work(new_model(STATES, 2, seed=1), (Record("ab" * (LENGTH // 2)),)))
    screen.visitor.board()
    return screen


def test_those_seen_longest_ago_give_up_their_results_but_not_their_work():
    screens = [long_screen() for _ in range(4)]
    one = screens[0].visitor.memory.size()
    assert one >= TRELLIS_BYTES
    visitors = Visitors(most_results=int(2.5 * one), most_work=PLENTY)
    for number, screen in enumerate(screens):
        visitors.keep(str(number), screen.visitor)
    assert [screen.visitor.memory.size() > 0 for screen in screens] == [False, False, True, True]
    assert visitors.get("0") is screens[0].visitor


def test_history_is_cut_from_its_far_end_to_fit():
    budget = 20 * LENGTH
    visitors = Visitors(most_results=PLENTY, most_work=budget)
    screen = long_screen()
    for _ in range(20):
        before = screen.work
        visitors.keep("only", screen.use("Sample").visitor)
    history = screen.visitor.space.history
    assert 1 <= len(history.past) < 20
    assert history.size() <= budget
    assert screen.send(UNDO).work == before


def test_edits_of_the_model_share_their_observations():
    screen = long_screen()
    for _ in range(5):
        screen.use("Add a state", menu="States")
    assert screen.visitor.space.history.size() < LENGTH


def test_a_large_workspace_that_was_left_makes_room_for_one_in_use():
    visitors = Visitors(most_results=PLENTY, most_work=int(1.5 * long_screen().visitor.space.now.size_beyond(None)))
    visitors.keep("left", long_screen().visitor)
    visitors.keep("here", long_screen().visitor)
    assert visitors.get("left") is None
    assert visitors.get("here")
