"""Recovering the columns and rows of a graph that is a grid, even with holes, diagonals or shuffled states."""

from typing import Any

import numpy as np


def on_a_lattice(ties: Any, rough: np.ndarray) -> np.ndarray | None:
    """Whole-numbered points with every tie between neighbours, if the `rough` ones are close to such.

    `ties` is a connected networkx graph on the positions in `rough`.
    """
    first, second = np.array(ties.edges).T
    headings = np.angle(rough[second] - rough[first])
    for ways in (4, 8):
        tilt = np.angle(np.exp(1j * ways * headings).sum()) / ways
        found = []
        for turn in np.arange(ways // 4) * np.pi / 4:
            points = _walked(ties, rough * np.exp(-1j * (tilt + turn)), ways)
            steps = points[second] - points[first]
            longest = 1 if ways == 4 else 1.5
            if len(np.unique(points)) == len(points) and np.abs(steps).max() <= longest:
                found.append(points)
        if found:
            return _upright(min(found, key=lambda points: np.ptp(points.real) * np.ptp(points.imag)))
    return None


def _walked(ties: Any, rough: np.ndarray, ways: int) -> np.ndarray:
    """Each state one step from the one that reached it, in the nearest of so many directions."""
    import networkx as nx

    points = np.zeros(len(rough), complex)
    centre = int(np.abs(rough - rough.mean()).argmin())
    sector = 2 * np.pi / ways
    for known, new in nx.bfs_edges(ties, centre):
        heading = round(np.angle(rough[new] - rough[known]) / sector) * sector
        points[new] = points[known] + np.exp(1j * heading).round()
    return points


def _upright(points: np.ndarray) -> np.ndarray:
    """Turned so that the states are in reading order, or else so that it is wide, with the first at the top left."""
    turned = [mirrored * 1j**quarter for mirrored in (points, points.conj()) for quarter in range(4)]

    def fault(option: np.ndarray) -> tuple[bool, bool, float]:
        is_in_order = (np.diff(np.lexsort((option.real, option.imag))) == 1).all()
        is_tall = np.ptp(option.imag) > np.ptp(option.real)
        return not is_in_order, bool(is_tall), (option[0] - option.mean()).real + (option[0] - option.mean()).imag

    return min(turned, key=fault)
