"""Points as far apart as their states are in the graph. networkx's own version of this needs SciPy."""

import numpy as np

from hmmviz.figures.base import Size

ROUNDS = 60
# The gap to aim for, as a share of the one that a square lattice would have.
SPREAD = 0.8


def by_distances(distances: np.ndarray) -> np.ndarray:
    """Classical scaling, refined by stress majorisation. The longest axis lies along x."""
    squares = distances**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    x, y = (vectors[:, axis] * np.sqrt(max(values[axis], 0)) for axis in (-1, -2))
    points = x + 1j * y + _jitter(len(x)) / 10

    weights = np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
    # The added constant only pins the mean, which the Laplacian leaves free.
    solver = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / len(points))
    pulls = weights * distances
    for _ in range(ROUNDS):
        pushes = _weighted_offsets(points, pulls / _gaps(points))
        points = _times(solver, pushes)
    return points


def spread_out(points: np.ndarray, size: Size) -> np.ndarray:
    """With points that crowd each other pushed apart, within the size."""
    wanted = SPREAD * np.sqrt(size.width * size.height / len(points))
    points = points + _jitter(len(points))
    for _ in range(ROUNDS):
        overlaps = np.maximum(wanted / _gaps(points) - 1, 0)
        moves = _weighted_offsets(points, overlaps) / 2
        points = points + moves / np.maximum(np.abs(moves) / wanted, 1)
        points = points.real.clip(0, size.width) + 1j * points.imag.clip(0, size.height)
    return points


def _jitter(count: int) -> np.ndarray:
    """Small, and different for each point, so that no two coincide."""
    return np.exp(2.4j * np.arange(count)) / 2


def _gaps(points: np.ndarray) -> np.ndarray:
    single = points.astype(np.complex64)
    gaps = np.maximum(np.abs(single[:, None] - single), 1e-3)
    np.fill_diagonal(gaps, np.inf)
    return gaps


def _weighted_offsets(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each i, the sum over j of weights[i, j] × (points[i] − points[j])."""
    return weights.sum(axis=1) * points - _times(weights, points)


def _times(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.einsum("ij,j->i", matrix, points.real) + 1j * np.einsum("ij,j->i", matrix, points.imag)
