"""A view as one PNG picture, for print and for viewers that run no script."""

import textwrap
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import PIL.Image
import vl_convert

from .chart import FONT_SIZE, Chart
from .figure import View

WIDTH, GAP, ZOOM = 760, 12, 1.5
SHAPES = {"line": "M-1.5,0H1.5", "dashes": "M-1.5,0H-0.4M0.4,0H1.5"}


def still(view: View) -> bytes:
    """The panels as they lie on a wide screen."""
    placed, top = [], 0
    for row in (line for charts in view.rows for line in _wrapped(charts)):
        room, left, bottom = WIDTH - GAP * (len(row) - 1), 0, top
        for chart in row:
            width = min(room * chart.width / sum(other.width for other in row), chart.widest)
            png = vl_convert.vega_to_png(_whole(chart, width), scale=ZOOM)
            panel = PIL.Image.open(BytesIO(png))
            placed.append((panel, (left, top)))
            left, bottom = left + panel.width + round(ZOOM * GAP), max(bottom, top + panel.height)
        top = bottom + round(ZOOM * GAP)
    right = max(left + panel.width for panel, (left, _) in placed)
    sheet, file = PIL.Image.new("RGB", (right, bottom), "white"), BytesIO()
    for panel, corner in placed:
        sheet.paste(panel, corner)
    sheet.save(file, "png", compress_level=3)
    return file.getvalue()


def _wrapped(row: Sequence[Chart]) -> list[list[Chart]]:
    lines: list[list[Chart]] = []
    for chart in row:
        if not lines or sum(other.width + GAP for other in lines[-1]) + chart.width > WIDTH:
            lines.append([])
        lines[-1].append(chart)
    return lines


def _whole(chart: Chart, width: float) -> dict[str, Any]:
    """A chart's specification with its data, and the title and legend that a page sets as text."""
    whole = chart.described()["specification"]
    inner = width - whole["padding"]["left"] - whole["padding"]["right"]
    for source, layer in zip(whole["data"], chart.data, strict=True):
        source["values"] = [layer]
    whole |= {"width": inner, "height": inner * chart.aspect if chart.aspect else chart.height}
    title = textwrap.wrap(chart.title, int(width / 6.5))
    whole |= {"autosize": "pad", "padding": 2, "background": "white"}
    whole["title"] = {"text": title, "fontSize": FONT_SIZE + 1, "fontWeight": "normal"}
    if chart.legend:
        keys, names = chart.legend.values(), [*chart.legend]
        colors = [key["color"] for key in keys]
        shapes = [SHAPES.get(key["shape"], key["shape"]) for key in keys]
        for name, values in (("color", colors), ("shape", shapes)):
            whole["scales"].append(
                {"name": name, "type": "ordinal", "domain": names, "range": values}
            )
        columns = max(1, int(inner // (35 + 6 * max(map(len, names)))))
        legend = {"orient": "bottom", "columns": columns, "offset": 6, "labelLimit": inner}
        legend |= {"labelFontSize": FONT_SIZE, "symbolSize": 60}
        whole["legends"] = [legend | {"fill": "color", "stroke": "color", "shape": "shape"}]
    return whole
