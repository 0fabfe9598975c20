"""Everyone who is using the app, within one budget of memory."""

import threading
from collections import OrderedDict
from dataclasses import dataclass

from hmmviz.model.limits import MAX_HISTORY_BYTES, MAX_RESULT_BYTES, MAX_VISITORS
from hmmviz.ui.session.visitor import Visitor


@dataclass
class _Held:
    """A visitor, with the bytes of their results, and of their work and its history, when last seen."""

    visitor: Visitor
    results: int = 0
    work: int = 0


class Visitors:
    """Whoever was seen longest ago gives way first. Results can be computed again, and the browser has the work."""

    def __init__(self, most_results: int = MAX_RESULT_BYTES, most_work: int = MAX_HISTORY_BYTES) -> None:
        self._most_results = most_results
        self._most_work = most_work
        self._held: OrderedDict[str, _Held] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, client: str) -> Visitor | None:
        held = self._held.get(client)
        return held.visitor if held else None

    def remove(self, client: str) -> None:
        with self._lock:
            self._held.pop(client, None)

    def keep(self, client: str, visitor: Visitor) -> None:
        """After each of a visitor's runs, while holding their lock."""
        space = visitor.space
        work = space.now.size_beyond(None) + space.history.size() + len(visitor.pasted)
        work += sum(len(file.text) for file in visitor.downloads.values())
        if visitor.opening:
            work += len(visitor.opening.data)
        newest = _Held(visitor, visitor.memory.size(), work)
        with self._lock:
            self._held.pop(client, None)
            while len(self._held) >= MAX_VISITORS:
                self._held.popitem(last=False)
            self._limit_results(newest)
            self._limit_work(newest)
            self._held[client] = newest

    def _limit_results(self, newest: _Held) -> None:
        excess = newest.results + sum(held.results for held in self._held.values()) - self._most_results
        for held in self._held.values():
            # Small results free next to nothing, and may hold a training that was stopped.
            if excess > 0 and held.results > self._most_results / MAX_VISITORS:
                held.visitor.memory.forget()
                excess -= held.results
                held.results = 0

    def _limit_work(self, newest: _Held) -> None:
        """The longest histories lose their oldest steps, and then the large workspaces of others go."""
        everyone = [*self._held.values(), newest]
        excess = sum(held.work for held in everyone) - self._most_work
        if excess <= 0:
            return
        for held in sorted(everyone, key=lambda held: -held.work):
            if excess > 0 and held.work > self._most_work / MAX_VISITORS:
                excess -= _shorten(held, excess, is_locked=held is newest)
        for client, held in list(self._held.items()):
            if excess > 0 and held.work > self._most_work / MAX_VISITORS:
                excess -= self._held.pop(client).work


def _shorten(held: _Held, wanted: int, is_locked: bool) -> int:
    """The bytes freed; none if the visitor is in the middle of a run."""
    if not is_locked and not held.visitor.lock.acquire(blocking=False):
        return 0
    freed = 0
    while freed < wanted and (size := held.visitor.space.history.shorten()):
        freed += size
    held.work -= freed
    if not is_locked:
        held.visitor.lock.release()
    return freed
