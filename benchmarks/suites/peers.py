"""FCM beside other programs, and every speed that the project has set itself as a target."""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
import sklearn.datasets
from sklearn.cluster import KMeans

import fuzzyseg_edu as fz
from fuzzyseg_edu.core import equations as eq

from .measure import (
    FIXED,
    ITERATIONS,
    Rows,
    as_table,
    peak_mb,
    photo,
    seconds,
    segment,
    volume,
    yardstick,
)


def targets() -> Rows:
    """The first five rows run 30 iterations from one start; the others are whole default runs."""
    stock = fz.datasets.photo
    table, _ = sklearn.datasets.make_blobs(100_000, 14, centers=8, cluster_std=3, random_state=0)
    ours = seconds(lambda: fz.cluster(table, 8, init="random", **FIXED))
    yield _row("fcm, float table 100,000 × 14, c = 8", yardstick(table, 8) / ours, 6, 12)
    on_disk = sorted({*fz.datasets.PAPER_CLASSES} & {*fz.datasets.names("bsds500")})
    berkeley = {name: fz.datasets.bsds500(name).image for name in on_disk}
    one_start = {"init": "random", **FIXED}
    for method, size, image, c, keywords, least, aim in [
        ("fcm", "grey 512²", stock("camera"), 4, one_start, 400, 800),
        ("fcm", "colour 512²", stock("astronaut"), 5, one_start, 18, 30),
        ("flicm", "grey 512²", stock("camera"), 4, one_start, 5, 10),
        ("dflicm", "grey 512²", stock("camera"), 4, one_start, 4.5, 8),
        *(
            ("ait2ifcm", f"{name} 481 × 321", stock(name)[:321, :481], 3, {}, 4, 10)
            for name in ("china", "coffee", "flower", "rocket")
        ),
        *(("ait2ifcm", f"the paper's {name}", x, 3, {}, 4, 10) for name, x in berkeley.items()),
        ("sapsofcm", "grey 512²", stock("camera"), 5, {}, 20, 50),
        ("isa_amfr", "colour 256²", fz.datasets.coast("Italy").image, 2, {}, 1, 2),
        ("sffcm", "colour 512²", stock("astronaut"), 5, {}, 1, 2),
    ]:
        ours = seconds(partial(fz.segment, image, c, method, **keywords))
        yield _row(f"{method}, {size}, c = {c}", yardstick(as_table(image), c) / ours, least, aim)


def iterations() -> Rows:
    """Times faster than the yardstick, for 30 iterations."""
    for name, image, c, m in _workloads():
        X, unit = as_table(image), yardstick(as_table(image), c, m)
        ours = partial(segment, image, c, fz.methods.fcm(m), **FIXED)
        columns = {
            "ours, one start": unit / seconds(partial(ours, init="random")),
            "ours, default starts": unit / seconds(ours),
            "k-means": unit / _kmeans_seconds(X, c),
        }
        yield name, columns | {"peer": "not run" if len(X) > 2e6 else _peer_speed(X, c, m, unit)}


def defaults() -> Rows:
    """One default run of ours, and of the peer, which stops far sooner."""
    for name, image, c, m in _workloads():
        X, ours = as_table(image), partial(segment, image, c, fz.methods.fcm(m))
        time, peer = seconds(ours), _peer(c, m)
        columns: dict[str, float | str] = {
            "seconds": time,
            "peak MB": peak_mb(ours),
            "times the yardstick": yardstick(X, c, m) / time,
            "times the peer": seconds(partial(peer.fit, X)) / time,
        }
        D = eq.squared_distances(X, peer.cluster_centers_)
        J = eq.objective(eq.memberships(D, m) ** m, D)
        yield name, columns | {"its excess J": f"{J / ours().objective - 1:z.1%}"}


def _workloads() -> Iterator[tuple[str, np.ndarray, int, float]]:
    """Name, image, c and m."""
    yield "uint8 colour 64², c = 3", photo("chelsea", 64, 64, 4), 3, 2
    yield "uint8 grey 300², c = 2", photo("text", 300, 300), 2, 2
    yield "uint8 colour 300², noisy, c = 4", photo("flower", 300, 300, 20), 4, 2
    yield "uint8 colour 400², c = 15", photo("astronaut", 400, 400), 15, 2
    yield "uint8 colour 600 × 400, c = 6, m = 1.7", photo("coffee", 600, 400), 6, 1.7
    yield "uint16 grey 1000², noisy, c = 5", photo("cell", 1000, 1000, 6, "uint16"), 5, 2
    yield "uint16 colour 512², noisy, c = 8", photo("rocket", 512, 512, 6, "uint16"), 8, 2
    yield "float32 grey 512², noisy, c = 3", photo("brick", 512, 512, 5, "float32"), 3, 2
    yield "float64 colour 1000², noisy, c = 2", photo("china", 1000, 1000, 9, "float64"), 2, 2
    yield "uint16 volume 100³, c = 3", volume(100), 3, 2
    yield "uint8 colour 12 MP, c = 4", photo("retina", 4000, 3000, 4), 4, 2


def _row(name: str, measured: float, least: float, aim: float) -> tuple[str, dict]:
    return name, {"measured": measured, "must reach": least, "aim": aim}


def _peer(*arguments: float, **keywords: float):
    # sklearn-extensions imports this module by a name that scikit-learn has since dropped.
    sys.modules["sklearn.datasets.samples_generator"] = sklearn.datasets
    from sklearn_extensions.fuzzy_kmeans import FuzzyKMeans

    return FuzzyKMeans(*arguments, **keywords)


def _peer_speed(X: np.ndarray, c: int, m: float, unit: float) -> float | str:
    try:
        return unit / seconds(lambda: _peer(c, m, ITERATIONS, tol=0).fit(X))
    except ValueError:  # it divides by zero when a centre lands on a sample
        return "fails"


def _kmeans_seconds(X: np.ndarray, c: int) -> float:
    """scikit-learn stops when no label changes, so any iterations that it skips are added back."""
    one, many = (
        KMeans(c, init="random", n_init=1, max_iter=limit, tol=0, random_state=0)
        for limit in (1, ITERATIONS)
    )
    first, whole = seconds(lambda: one.fit(X)), seconds(lambda: many.fit(X))
    return first + max(whole - first, 0) * (ITERATIONS - 1) / max(many.n_iter_ - 1, 1)
