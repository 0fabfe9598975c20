"""Tracks stacked over one time axis."""

import math
from collections.abc import Sequence

from hmmviz.figures.base import INK, MUTED, TEXT_SIZE, TINY_TEXT, Figure, Size, literal, round_numbers, text_width
from hmmviz.figures.canvas import Canvas
from hmmviz.figures.tracks.frame import Band, Frame, Track

# In pixels. The browser draws a scroll bar in the lowest part of the axis.
AXIS = 26
TICK_DROP = 9
TICK_GAP = 22
RIGHT = 2
WIDEST_LABELS = 130
LABEL_GAP = 14
TALLEST_ROW = 64
FEWEST_POSITIONS = 2


def tracks_height(tracks: Sequence[Track], row_height: float) -> int:
    return AXIS + round(sum(track.fixed_height + track.rows * row_height for track in tracks))


def tracks_figure(
    tracks: Sequence[Track],
    size: Size,
    whole: range,
    times: range | None = None,
    cursor: int | None = None,
    time_labels: Sequence[str] = (),
) -> Figure:
    """Shows the part `times` of the `whole`. `time_labels`, one for each observation, stand in for the positions."""
    times = times or whole
    widest = max(text_width(label, TEXT_SIZE) for track in tracks for label in track.labels)
    left = round(min(widest + LABEL_GAP, WIDEST_LABELS, size.width / 4))
    frame = Frame(Canvas(size), times, left, width=size.width - left - RIGHT, is_zoomed=times != whole)
    bands = _bands(tracks, size.height)
    guides = [{"key": track.key, **track.draw(frame, band)} for track, band in zip(tracks, bands)]
    bottom = bands[-1].bottom
    _draw_axis(frame, bottom, time_labels)
    if cursor is not None and cursor in times and frame.pitch < TICK_GAP:
        x = frame.x_of(cursor)
        frame.canvas.stroke([complex(x, 0), complex(x, bottom)], INK, dash="3px,3px", layer=3)
    guide = {
        "whole": [whole.start, whole.stop],
        "times": [times.start, times.stop],
        "cursor": cursor,
        "fewest": min(FEWEST_POSITIONS, len(whole)),
        "left": frame.left,
        "width": frame.width,
        "bottom": bottom,
        "labels": [time_label(time, time_labels) for time in times] if time_labels and not frame.is_binned else [],
        "tracks": guides,
    }
    return frame.canvas.figure(images=frame.pictures, meta={"timeline": guide})


def _bands(tracks: Sequence[Track], height: int) -> list[Band]:
    rows = sum(track.rows for track in tracks)
    row_height = min((height - tracks_height(tracks, 0)) / max(rows, 1), TALLEST_ROW)
    bands = []
    top = 0
    for track in tracks:
        bands.append(Band(top, track.fixed_height + int(track.rows * max(row_height, 1))))
        top = bands[-1].bottom
    return bands


def time_label(time: int, labels: Sequence[str]) -> str:
    if not time:
        return "start"
    return labels[time - 1] if labels else f"{time:,}"


def _draw_axis(frame: Frame, top: int, labels: Sequence[str]) -> None:
    times = frame.times
    widest = max(text_width(time_label(time, labels), TINY_TEXT) for time in (times[0], times[-1]))
    step = next(step for step in round_numbers() if step * frame.pitch >= widest + _tick_gap(step))
    phase = _phase(labels) if labels else 0
    for time in range(math.ceil((times.start - phase) / step) * step + phase, times.stop, step):
        label = time_label(time, labels)
        x = min(frame.x_of(time), frame.canvas.size.width - text_width(label, TINY_TEXT) / 2)
        if (time or step == 1) and frame.x_of(time) - x < TICK_GAP / 2:
            frame.canvas.text(complex(x, top + TICK_DROP), literal(label), TINY_TEXT, MUTED)


def _tick_gap(step: int) -> float:
    """Labels may stand closer when every position gets its own."""
    return TICK_GAP / 2 if step == 1 else 1.5 * TICK_GAP


def _phase(labels: Sequence[str]) -> int:
    """The time that ticks are counted from, so that years get theirs at round numbers."""
    first = labels[0]
    return 1 - int(first) if first.isdecimal() and len(first) < 20 else 1
