"""The truth and a reconstruction, small enough to be stored with the results."""

from typing import Any

import numpy as np

from refschemes.fields import Array

MOST_POINTS = {1: 150, 2: 500}


def picture(name: str, points: Array, truth: Array, found: Array) -> dict[str, Any] | None:
    """`points` has one coordinate per entry of its first axis. There is no picture in 3D."""
    if len(points) not in MOST_POINTS:
        return None
    points = np.reshape(points, (len(points), -1))
    kept = np.lexsort(points)
    points = points[:, kept]
    truth, error = np.ravel(truth)[kept], np.ravel(found - truth)[kept]
    chosen = _spread_out(points, MOST_POINTS[len(points)])
    columns = [[float(f"{value:.4g}") for value in column[chosen]] for column in (*points, truth, error)]
    return {"name": name, "points": columns[:-2], "truth": columns[-2], "error": columns[-1]}


def _spread_out(points: Array, count: int) -> Any:
    """On a line every k-th point, which keeps a grading. In a plane one point per box of a grid."""
    if len(points) == 1 or points.shape[1] <= count:
        return slice(None, None, -(-points.shape[1] // count))
    unit = (points - points.min(axis=1, keepdims=True)) / np.ptp(points, axis=1, keepdims=True)
    column, row = np.round(unit * (int(count**0.5) - 1))
    nearest = np.argsort(np.hypot(*(unit * (int(count**0.5) - 1) - [column, row])), kind="stable")
    return nearest[np.unique((column * count + row)[nearest], return_index=True)[1]]
