"""Making each live figure, and steering it in a browser."""

import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread

import numpy as np

import fuzzyseg_edu as fz

from . import threads
from .measure import Call, Rows, as_table, photo, seconds, yardstick

SITE = Path(__file__).parents[2] / "book" / "_build" / "html"
# Each slider, handle and target is moved to and fro by keys. Returns the slowest one's median.
SLOWEST_FRAME = """async root => {
  const painted = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
  async function frame(control, way) {
    const start = performance.now();
    if (control.type == "range") {
      control[way ? "stepDown" : "stepUp"]();
      control.dispatchEvent(new Event("input"));
    } else {
      const key = control.dataset.mode == "paint" ? "Enter" : way ? "ArrowLeft" : "ArrowRight";
      control.dispatchEvent(new KeyboardEvent("keydown", { key }));
    }
    while (root.ariaBusy == "true") await new Promise(resolve => setTimeout(resolve));
    await painted();
    return performance.now() - start;
  }
  const medians = [];
  for (const control of root.querySelectorAll("[type=range], .fz-handle, .fz-plot[tabindex]")) {
    const times = [];
    for (const way of [0, 1, 0, 1, 0, 1, 0]) times.push(await frame(control, way));
    medians.push(times.sort((a, b) => a - b)[3]);
  }
  return Math.max(...medians);
}"""


def widgets() -> Rows:
    """Seconds to make each and its still, and at 256² the yardstick's ratio."""
    small, large = photo("chelsea", 256, 256, 4), photo("chelsea", 1600, 1200, 4)
    unit, later = yardstick(as_table(small), 3), _makers(large)
    for name, make in _makers(small).items():
        time = seconds(partial(_show, make))
        row = {"256², seconds": time, "times the yardstick": unit / time}
        yield name, row | {"2 MP, seconds": seconds(partial(_show, later[name]))}


def moves() -> Rows:
    """Milliseconds for one frame of each kind of figure on the built site."""
    from playwright.sync_api import sync_playwright

    times: dict[str, list[float]] = {}
    handler = partial(SimpleHTTPRequestHandler, directory=SITE)
    with (
        threads.on_cores(threads.EVERY_CORE),  # the page and its Python are two threads
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        sync_playwright() as playwright,
    ):
        Thread(target=server.serve_forever, daemon=True).start()
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=program).new_page()
        for file in sorted(SITE.glob("notebooks/[0-9]*.html")):
            page.goto(f"http://127.0.0.1:{server.server_port}/notebooks/{file.name}")
            page.evaluate("fuzzyseg.figuresDrawn")
            for figure in page.locator(".fz-figure").all():
                figure.scroll_into_view_if_needed()
                title = figure.get_attribute("aria-label")
                kind = "A replayed run" if title.startswith("A run of") else title.split(": ")[-1]
                times.setdefault(kind[0].upper() + kind[1:], []).append(
                    figure.evaluate(SLOWEST_FRAME)
                )
        server.shutdown()
    for kind, each in times.items():
        yield kind, {"figures": len(each), "median, ms": median(each), "slowest, ms": max(each)}


def _show(make: Call) -> None:
    make().still()


def _makers(image: np.ndarray) -> dict[str, Call]:
    w = fz.widgets
    names = ("fcm", "flicm", "it2fcm", "sapsofcm", "isa_amfr", "kernel_fcm", "robust")
    runs = {name: fz.segment(image, 3, name, max_iter=20) for name in names}
    truth, counts = runs["fcm"].labels, [fz.segment(image, c) for c in range(2, 8)]
    X = np.random.default_rng(0).normal(size=(500, 2))
    steps = {name: {"Image": image, "Labels": run} for name, run in runs.items()}
    arguments = {
        "pixel_inspector": (runs["fcm"],),
        "window_inspector": (runs["flicm"],),
        "fuzzifier_explorer": (runs["fcm"],),
        "validity_explorer": (counts,),
        "score_explorer": (truth, {name: run.labels for name, run in runs.items()}),
        "sweep_explorer": (truth, "Method", steps),
        "noise_explorer": ("fcm", "flicm"),
        "outlier_explorer": (X, abs(X).max(axis=1) > 2.5),
        "lift_explorer": (),
        "footprint_explorer": (),
        "switch_explorer": ([1, 2, 4, 7, 9], [0.1] * 5, [0.5] * 5),
        "peak_explorer": (image, 3),
        "annealing_explorer": (image, 3),
        "pruning_explorer": (image, 3),
        "playground": (image,),
    }
    return {
        **{f"explore, {name}": partial(fz.explore, run) for name, run in runs.items()},
        "explore, a choice of c": partial(fz.explore, fz.choose_n_clusters(image)),
        **{name: partial(getattr(w, name), *given) for name, given in arguments.items()},
    }
