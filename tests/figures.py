"""Work a live figure's controls with no browser."""

import json
import pickle

import numpy as np


def panels(view):
    return [panel for row in view["rows"] for panel in row]


def events(view):
    """Each control at its extremes, and each handle and target at two corners of its panel."""
    for control in view["controls"]:
        label, value = control["label"], control.get("value")
        match control["kind"]:
            case "button":
                yield (label,)
            case "switch":
                yield from ((label, not value), (label, value))
            case "slider":
                yield from ((label, end) for end in (control["low"], control["high"], value))
            case "choice" | "steps":
                yield from ((label, at) for at in (0, len(control["options"]) - 1, max(value, 0)))
    for panel in panels(view):
        x, y = (scale["domain"] for scale in panel["specification"]["scales"])
        for point in [*panel["handles"], *filter(None, [panel["target"]])]:
            yield from ((point["label"], *corner) for corner in zip(x, y, strict=True))
            yield point["label"], point["x"], point["y"]


def shown(figure, *event):
    """The view after an event, which must be strict JSON, with nothing that failed silently."""
    with np.errstate(divide="raise", invalid="raise"):
        reply = json.loads(json.dumps(figure.respond(*event), allow_nan=False))
    assert "view" in reply, (event, reply["problem"])
    return reply["view"]


def played(figure):
    """The views of the default run, from the opening one."""
    views = [shown(figure), shown(figure, "Play")]
    while not views[-1]["finished"]:
        views.append(shown(figure, "Play"))
        assert len(views) <= 40
    return views


def work_controls(figure):
    """Play a copy of the figure, and work all its controls. Returns the default run's views."""
    figure = pickle.loads(pickle.dumps(figure))
    views = played(figure)
    for event in events(views[0]):
        shown(figure, *event)
    return views
