"""Truth, reconstruction and error, side by side."""

from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from PIL import Image

from ratecheck.report.cells import printable
from ratecheck.report.plots import STYLE


def plot_picture(picture: dict[str, Any], file: BytesIO) -> None:
    points, truth, error = (np.array(picture[key]) for key in ("points", "truth", "error"))
    panels = {f"true {printable(picture['name'])}": truth, "reconstruction": truth + error, "error": error}
    with rc_context(STYLE):
        figure = Figure(figsize=(9, 2.4))
        spacing = {"left": 0.06, "right": 0.95, "bottom": 0.12, "top": 0.85, "wspace": 0.45}
        for axes, (title, values) in zip(figure.subplots(1, 3, gridspec_kw=spacing), panels.items(), strict=True):
            shared = np.r_[error, -error] if title == "error" else np.r_[truth, truth + error]
            if len(points) == 1:
                axes.plot(points[0], values)
            else:
                levels = MaxNLocator(12).tick_values(shared.min(), shared.max())
                colours = "RdBu_r" if title == "error" else "viridis"
                figure.colorbar(axes.tricontourf(*points, values, levels, cmap=colours), format="%.3g")
            axes.set_title(title, y=1.03)
        full_colour = BytesIO()
        figure.savefig(full_colour, format="tiff", dpi=100)
    Image.open(full_colour).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE).save(file, "png")
