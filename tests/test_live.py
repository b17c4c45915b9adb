"""What every live figure is made of."""

import json
import re
from base64 import b64decode
from io import BytesIO

import ipywidgets
import numpy as np
import PIL.Image
import pytest
import vl_convert
from figures import shown

import fuzzyseg_edu as fz
from fuzzyseg_edu import pictures, projection
from fuzzyseg_edu.widgets.live import Axis, Chart, Figure, View, site, still, widget

MARKUP = """<b>"&'] + x["""


class Named(Figure):
    title, played, size = MARKUP, ("size", [1, 2]), 1

    def draw(self):
        chart = Chart(MARKUP, Axis(MARKUP, 0, 3), Axis("", -1, 2, ticks={0: MARKUP, 1: "b"}))
        chart.points([self.size, np.nan], 0, name=MARKUP)
        controls = [self.slider("size", "Size", 1, 3, step=1)]
        return View(controls, [[chart]], f"{MARKUP} {self.size}", [[MARKUP], [MARKUP]])


@pytest.fixture
def outputs(monkeypatch):
    found = []
    monkeypatch.setattr(widget, "display", lambda data, **_: found.append(data))
    return found


def test_a_notebook_gets_a_still_and_then_an_ipywidget(outputs):
    figure = widget.LiveFigure(Named())
    assert isinstance(figure, ipywidgets.DOMWidget)
    figure._ipython_display_()
    saved, live = outputs
    assert PIL.Image.open(BytesIO(b64decode(saved["image/png"]))).width > 1000
    assert live["application/vnd.jupyter.widget-view+json"]["model_id"] == figure.model_id


@pytest.mark.parametrize("static", ["", "1"])
def test_names_stay_text(outputs, monkeypatch, static):
    monkeypatch.setenv("FUZZYSEG_STATIC", static)
    widget.LiveFigure(Named())._ipython_display_()
    assert "<b>" not in outputs[0]["text/html"]
    assert "&lt;b&gt;&quot;&amp;" in outputs[0]["text/html"]
    drawn = vl_convert.vega_to_svg(still._whole(Named().draw().rows[0][0], 600))
    assert drawn.count(">&lt;b&gt;") == 4  # the title, an axis, a tick and the legend


def test_a_slider_keeps_a_typed_value_whole_and_in_range():
    figure = Named()
    shown(figure)
    assert [shown(figure, "Size", value)["caption"][-1] for value in (2.2, 99, -4)] == [*"231"]


def test_the_page_resumes_where_the_recording_stands():
    packed = re.search(r'"fz-pickle">(.*?)<', site.recorded(Named()))[1]
    site.unpack(0, packed, 1)
    assert site.respond(0)["view"]["caption"][-1] == "2"


@pytest.mark.parametrize("values", [[0, 255], [-1, 40_000], [0.5, 2], [np.nan, 1], [2**40, 0]])
def test_arrays_reach_the_page_unchanged(values):
    figure = Named()
    figure.values = np.array(values)
    site.unpack(0, re.search(r'"fz-pickle">(.*?)<', site.recorded(figure))[1], 0)
    np.testing.assert_array_equal(site._opened[0].values, figure.values, strict=True)


def test_the_kernel_answers_a_bad_file_with_its_name(grey):
    figure, sent = fz.explore(fz.segment(grey, 3)), []
    figure.send = sent.append
    figure._answer(None, {"id": 0, "event": []}, [])
    figure._answer(None, {"id": 1, "event": ["Your own picture…", "a/notes.png"]}, [b"text"])
    problem = json.loads(sent[1]["reply"])["problem"]
    assert "notes.png" in problem
    assert "/notes" not in problem


def test_the_kernel_answers_even_if_it_is_interrupted():
    def interrupted():
        raise KeyboardInterrupt

    figure, sent = widget.LiveFigure(Named()), []
    figure.send, figure.figure.draw = sent.append, interrupted
    figure._answer(None, {"id": 0, "event": []}, [])
    assert json.loads(sent[0]["reply"]) == {"problem": "Interrupted."}


def test_a_figure_of_a_result_refuses_an_image(grey):
    with pytest.raises(TypeError, match="takes the result"):
        fz.widgets.window_inspector(grey)


def test_a_black_background_does_not_flatten_the_histogram():
    _, heights = projection.histogram(np.arange(50.0), np.array([1e6, *[100] * 49]))
    assert heights[0] > 1
    assert heights[1:].min() == 0.25


def test_a_data_url_holds_the_picture(colour):
    url = pictures.data_url(colour[::-2, ::3])
    decoded = PIL.Image.open(BytesIO(b64decode(url.partition(",")[2])))
    np.testing.assert_array_equal(decoded, colour[::-2, ::3])


def test_classes_keep_distinct_colours():
    colours = pictures.class_colors(255)
    assert len(np.unique(colours, axis=0)) == 255
    assert (pictures.class_colors(3) == colours[:3]).all()
