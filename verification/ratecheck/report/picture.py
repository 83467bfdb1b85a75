"""Two fields and their difference, side by side."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.tri import Triangulation
from PIL import Image

from ratecheck.report.cells import printable
from ratecheck.report.plots import STYLE
from ratecheck.results import Picture

CONTOURS, PALETTE = 12, 64
LARGEST = 1e300  # beyond it, the arithmetic of the axes overflows


def picture_of_truth(picture: Picture) -> bytes:
    return _png(picture, [f"true {picture.name}", "reconstruction", "error"])


def picture_of_answers(picture: Picture) -> bytes:
    return _png(picture, [f"the reference's {picture.name}", "yours", "difference"])


def _png(picture: Picture, titles: Sequence[str]) -> bytes:
    first, difference = np.clip([picture.truth, picture.error], -LARGEST, LARGEST)
    second = first + difference
    both, symmetric = np.r_[first, second], np.r_[difference, -difference]
    panels = [(first, both, "viridis"), (second, both, "viridis"), (difference, symmetric, "RdBu_r")]
    with rc_context(STYLE):
        figure = Figure(figsize=(9, 2.4))
        spacing = {"left": 0.06, "right": 0.95, "bottom": 0.12, "top": 0.85, "wspace": 0.45}
        all_axes = figure.subplots(1, 3, gridspec_kw=spacing)
        for axes, title, (values, scale, colours) in zip(all_axes, titles, panels, strict=True):
            if len(picture.points) == 1:
                axes.plot(picture.points[0], values)
            else:
                x, y = picture.points
                levels = MaxNLocator(CONTOURS).tick_values(scale.min(), scale.max())
                filled = axes.tricontourf(Triangulation(x, y, picture.triangles), values, levels, cmap=colours)
                figure.colorbar(filled, format="%.3g")
            axes.set_title(printable(title), y=1.03)
        if len(picture.points) == 1:
            all_axes[1].sharey(all_axes[0])
            all_axes[0].update_datalim([(picture.points[0][0], value) for value in (both.min(), both.max())])
            all_axes[0].autoscale()
        figure.savefig(full_colour := BytesIO(), format="tiff", dpi=100)
    Image.open(full_colour).convert("RGB").quantize(PALETTE, Image.Quantize.FASTOCTREE).save(file := BytesIO(), "png")
    return file.getvalue()
