"""One panel of a figure: marks on two axes, as a Vega specification and its data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ... import pictures

INK = "currentColor"  # the colour of the page's text, in a light theme or a dark one
GREY, ALERT = "#8a8a8a", "#D55E00"
FONT_SIZE, TALLEST = 12, 320  # in pixels
Color = str | Sequence[str]
OnPoint = Callable[[float, float], object]

_AXIS_STYLE = {
    **dict.fromkeys(["labelFontSize", "titleFontSize"], FONT_SIZE),
    **dict.fromkeys(["labelColor", "titleColor"], INK),
    "titleFontWeight": "normal",
    "labelOverlap": True,
    "labelSeparation": 2,
}
# Vega writes every digit of a very large or small number, for which an axis has no room.
_SHORT_LABEL = (
    "datum.label && datum.value && (abs(datum.value) >= 1e5 || abs(datum.value) < 1e-3)"
    " ? format(datum.value, '.3~e') : datum.label"
)


def hex_colors(rgb: pictures.RGB) -> list[str]:
    """(n, 3) colours, as a mark takes them."""
    return [f"#{color.tobytes().hex()}" for color in rgb]


def class_color(i: int) -> str:
    """The colour of class i."""
    return hex_colors(pictures.class_colors(i + 1))[i]


@dataclass(frozen=True)
class Axis:
    """An axis from ``start`` to ``end``. It is hidden if it has neither a title nor ticks.

    ``ticks`` gives the places of the labels, or maps places to names.
    """

    title: str
    start: float
    end: float
    log: bool = False
    ticks: Sequence[float] | Mapping[float, str] | None = None

    @classmethod
    def around(cls, title: str, values: ArrayLike, margin: float = 0.05) -> "Axis":
        """An axis that holds these values, with a share of their range to spare at each end."""
        low, high = np.nanmin(values), np.nanmax(values)
        spare = margin * ((high - low) or abs(low) or 1)
        return cls(title, float(low - spare), float(high + spare))

    @property
    def is_shown(self) -> bool:
        return bool(self.title or self.ticks)

    @property
    def label_length(self) -> int:
        """About how many characters its longest label has."""
        if isinstance(self.ticks, Mapping):
            return max(map(len, self.ticks.values()))
        largest, span = max(abs(self.start), abs(self.end)), abs(self.end - self.start)
        return 6 + min(2, round(np.log10(max(1, largest / (span or 1)))))

    def rounded(self, values: np.ndarray) -> list[float]:
        """Places on it, with no more digits than a screen can show."""
        if self.log:
            return [float(f"{value:.5g}") for value in values]
        return values.round(4 - int(np.log10(abs(self.end - self.start) or 1))).tolist()

    def scale(self, name: str, extent: str) -> dict[str, Any]:
        kind, domain = "log" if self.log else "linear", [float(self.start), float(self.end)]
        return {"name": name, "type": kind, "domain": domain, "range": extent, "zero": False}

    def guide(self, name: str, side: str) -> dict[str, Any]:
        guide = {"scale": name, "orient": side, "title": self.title, "tickCount": 4}
        ticks, label = self.ticks, _SHORT_LABEL
        if ticks is None and self.log:
            low, high = np.sort(np.log10([self.start, self.end]))
            powers = np.arange(np.ceil(low), high + 1e-9, max(1, np.ceil((high - low) / 5)))
            ticks = (10.0**powers).tolist() if len(powers) > 1 else None
        if ticks is not None:
            guide |= {"values": [float(tick) for tick in ticks], "format": "~g"}
            guide["tickCount"] = 10 * len(ticks)  # Vega would thin them to this number
        if isinstance(ticks, Mapping):  # names are data, so that none is read as an expression
            label = f"{name}_names[indexof({guide['values']}, datum.value)]"
        return guide | {"encode": {"labels": {"update": {"text": {"signal": label}}}}}


@dataclass
class Chart:
    """Marks on two axes. Later marks lie over earlier ones, and a ``name`` enters the legend.

    A mark's coordinates are numbers or arrays, which are broadcast together. Entries that are not
    finite are left out, and marks are cut off at the ends of the axes.

    Attributes:
        width: The least width in pixels. A row's panels share its width in proportion to theirs,
            and wrap where there is no room.
        height: The height in pixels of the area inside the axes.
        aspect: That area's height divided by its width, in place of a fixed height.
    """

    title: str
    x: Axis
    y: Axis
    width: int = 280
    height: int = 170
    aspect: float | None = None
    marks: list[dict[str, Any]] = field(default_factory=list)
    data: list[dict[str, Any]] = field(default_factory=list)
    legend: dict[str, dict[str, str]] = field(default_factory=dict)
    handles: list[dict[str, Any]] = field(default_factory=list)
    target: dict[str, Any] | None = None
    actions: dict[str, OnPoint] = field(default_factory=dict)

    @property
    def widest(self) -> int:
        """The most width in pixels that it takes, so that it never grows taller than a screen."""
        return round(max(self.width, TALLEST / self.aspect)) if self.aspect else 1000

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        color: str = INK,
        width: float = 2,
        dashed: bool = False,
        name: str = "",
    ) -> None:
        style = {"stroke": color, "strokeWidth": width, "strokeDash": [5, 4] * dashed}
        self._add("line", {"x": x, "y": y}, style | {"strokeJoin": "round"})
        self._name(name, color, "dashes" if dashed else "line")

    def segments(
        self,
        x: ArrayLike,
        y: ArrayLike,
        x2: ArrayLike,
        y2: ArrayLike,
        color: Color = INK,
        width: float = 1.5,
        dashed: bool = False,
    ) -> None:
        style = {"stroke": color, "strokeWidth": width, "strokeDash": [5, 4] * dashed}
        self._add("rule", {"x": x, "y": y, "x2": x2, "y2": y2}, style)

    def area(
        self,
        x: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        color: str = GREY,
        opacity: float = 0.35,
        name: str = "",
    ) -> None:
        self._add("area", {"x": x, "y": low, "y2": high}, {"fill": color, "opacity": opacity})
        self._name(name, color, "square")

    def boxes(
        self,
        x: ArrayLike,
        y: ArrayLike,
        x2: ArrayLike,
        y2: ArrayLike,
        color: Color = GREY,
        outline: str = "transparent",
        name: str = "",
    ) -> None:
        self._add("rect", {"x": x, "y": y, "x2": x2, "y2": y2}, {"fill": color, "stroke": outline})
        self._name(name, color, "square")

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        color: Color = INK,
        size: float = 7,
        shape: Literal["circle", "square", "diamond", "triangle-up", "triangle-down"] = "circle",
        outline: str = "transparent",
        name: str = "",
    ) -> None:
        style = {"fill": color, "size": size**2, "shape": shape, "stroke": outline}
        self._add("symbol", {"x": x, "y": y}, style | {"strokeWidth": 1.5})
        self._name(name, color, shape)

    def ring(self, x: ArrayLike, y: ArrayLike) -> None:
        """Mark the chosen place, so that it shows on any background."""
        for color, width in (("black", 4), ("white", 2)):
            self._add(
                "symbol", {"x": x, "y": y}, {"size": 225, "stroke": color, "strokeWidth": width}
            )

    def text(
        self,
        x: ArrayLike,
        y: ArrayLike,
        text: str | Sequence[str],
        color: Color = INK,
        align: Literal["left", "center", "right"] = "center",
    ) -> None:
        lettering = {"align": align, "baseline": "middle", "fontSize": FONT_SIZE}
        self._add("text", {"x": x, "y": y}, {"text": text, "fill": color, **lettering})

    def image(
        self, rgb: pictures.RGB, smooth: bool = False, between: tuple[float, float] | None = None
    ) -> None:
        """Fill the axes, or their part between two x, with a picture. Its first row is on top."""
        left, right = between or (self.x.start, self.x.end)
        corners = {"x": left, "y": self.y.end, "x2": right, "y2": self.y.start}
        self._add("image", corners, {"aspect": False, "smooth": smooth})
        self.data[-1]["url"] = pictures.data_url(rgb)
        self.marks[-1]["encode"]["update"] |= {key: {"field": key} for key in ("url", "image")}

    def handle(
        self, label: str, x: float, y: float, color: str, on_drag: OnPoint, step: float = 0
    ) -> None:
        """A point that the reader can drag. An arrow key moves it by ``step``, or by 4 pixels."""
        self.points(x, y, color, size=15, outline=INK)
        self.handles.append({"label": label, "x": float(x), "y": float(y), "step": step})
        self.actions[label] = on_drag

    def on_pick(
        self,
        label: str,
        x: float,
        y: float,
        action: OnPoint,
        step: float = 0,
        mode: Literal["click", "hover", "paint"] = "click",
    ) -> None:
        """Call ``action`` with any place that the reader clicks, points at, or paints over.

        The arrow keys go on from (x, y), by ``step`` or by 4 pixels. To paint, they need Enter.
        """
        self.target = {"label": label, "x": float(x), "y": float(y), "step": step, "mode": mode}
        self.actions[label] = action

    def described(self) -> dict[str, Any]:
        """The panel as JSON values. Its data are apart, since they change most often."""
        sides = ("x", self.x, "bottom"), ("y", self.y, "left")
        names = {n: [*a.ticks.values()] for n, a, _ in sides if isinstance(a.ticks, Mapping)}
        left = 16 * bool(self.y.title) + 14 + 7 * self.y.label_length
        padding = {"left": left * self.y.is_shown, "bottom": 40 * self.x.is_shown}
        padding |= dict.fromkeys(["top", "right"], 10 * (self.x.is_shown or self.y.is_shown))
        specification = {
            "autosize": "none",
            "padding": padding,
            "config": {"axis": _AXIS_STYLE, "aria": False},
            "signals": [{"name": f"{n}_names", "value": value} for n, value in names.items()],
            "scales": [self.x.scale("x", "width"), self.y.scale("y", "height")],
            "axes": [axis.guide(name, side) for name, axis, side in sides if axis.is_shown],
            "data": [
                {"name": f"layer{at}", "transform": [{"type": "flatten", "fields": columns}]}
                for at, layer in enumerate(self.data)
                for columns in [[key for key in layer if key != "url"]]
            ],
            "marks": self.marks,
        }
        layout = {key: getattr(self, key) for key in ("width", "widest", "height", "aspect")}
        parts = {
            key: getattr(self, key) for key in ("title", "data", "legend", "handles", "target")
        }
        return {"specification": specification, **layout, **parts}

    def _add(self, kind: str, places: Mapping[str, ArrayLike], style: Mapping[str, Any]) -> None:
        values = np.array(np.broadcast_arrays(*places.values()), float).reshape(len(places), -1)
        kept = np.isfinite(values).all(axis=0)
        axes = {"x": self.x, "y": self.y}
        data: dict[str, Any] = {
            key: axes[key[0]].rounded(row[kept]) for key, row in zip(places, values, strict=True)
        }
        encoding: dict[str, Any] = {key: {"scale": key[0], "field": key} for key in places}
        for key, value in style.items():
            if key in ("fill", "stroke", "text") and not isinstance(value, str):  # one for each
                data[key], encoding[key] = np.array(value)[kept].tolist(), {"field": key}
            else:
                encoding[key] = {"value": value}
        source = {"data": f"layer{len(self.data)}"}
        self.marks.append(
            {"type": kind, "from": source, "clip": True, "encode": {"update": encoding}}
        )
        self.data.append(data)

    def _name(self, name: str, color: Color, shape: str) -> None:
        if name:
            self.legend[name] = {"color": color if isinstance(color, str) else GREY, "shape": shape}
