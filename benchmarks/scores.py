"""Regenerate the package's results file: scores on data that the project may not ship.

An experiment whose images are not in FUZZYSEG_DATA keeps its recorded rows.

fuzzyseg fetch bsds500
python benchmarks/scores.py [EXPERIMENT ...]
"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import PIL.Image
from skimage.color import rgb2lab
from tqdm import tqdm

import fuzzyseg_edu as fz
from fuzzyseg_edu.datasets.recorded import RESULTS_FILE

Row = dict[str, Any]

# Chosen because colour says something about their regions, so scores on them are flattering.
BERKELEY = (
    *(3096, 12003, 24063, 42049, 60079, 80099, 86016, 113044, 118035, 124084),
    *(135069, 147091, 167062, 176039, 207056, 238011, 253036, 271031, 299091, 353013),
)


def berkeley_baselines() -> Iterator[Row]:
    """BSDS500: one label everywhere, random labels, and each labeller against the others."""
    for name in BERKELEY:
        truth = fz.datasets.bsds500(name).truth
        guesses = {
            "one label": np.zeros_like(truth[0]),
            "random labels": np.random.default_rng(0).integers(3, size=truth[0].shape),
        }
        for method, labels in guesses.items():
            yield {"image": name, "method": method, **fz.metrics.scores(truth, labels)}
        each = [fz.metrics.scores(np.delete(truth, at, 0), one) for at, one in enumerate(truth)]
        means = {score: np.mean([one[score] for one in each]) for score in each[0]}
        yield {"image": name, "method": "another labeller", **means}


def berkeley_fcm() -> Iterator[Row]:
    """BSDS500: default FCM on RGB values for c = 2 to 8, with scores and validity indices."""
    for name in BERKELEY:
        scene = fz.datasets.bsds500(name)
        for c in range(2, 9):
            result = fz.segment(scene.image, c)
            scores = fz.metrics.scores(scene.truth, result.labels)
            yield {"image": name, "c": c, **scores, **fz.metrics.validity_indices(result)}


def with_masks(folder: str) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Name, pixels and truth, from FOLDER/images and FOLDER/masks."""
    root = fz.datasets.data_home() / folder
    for file in sorted((root / "images").iterdir()):
        mask = next((root / "masks").glob(f"{file.stem}.*"))
        yield file.stem, fz.read_image(file).pixels, fz.read_labels(mask)


def real_cells() -> Iterator[Row]:
    """Real cells in grey, with Gaussian noise of a quarter of the cells' contrast."""
    for name, pixels, truth in with_masks("cells"):
        # Stained blood cells are dark, and the paper's procedure expects bright cells.
        grey = 255 - pixels.mean(axis=-1) if pixels.ndim == 3 else pixels.astype(float)
        is_cell = truth > 0
        noisy = fz.datasets.gaussian_noise(grey, (grey[is_cell].mean() - grey[~is_cell].mean()) / 4)
        for method in ("fcm", "nfcm"):
            three, two = (fz.segment(noisy, c, method).labels for c in (3, 2))
            paper = fz.methods.remove_small_areas(fz.methods.vote_out(three, 0, 1), 20, 1) == 2
            simple = fz.methods.remove_small_areas(two, 20) == 1
            right = {"c = 3": np.mean(paper == is_cell), "c = 2": np.mean(simple == is_cell)}
            yield {"image": name, "method": method, "background": np.mean(~is_cell), **right}


def real_flowers() -> Iterator[Row]:
    """Oxford flowers at 256 by 256: flower against background, with c = 2."""
    for name, pixels, truth in with_masks("flowers"):
        labels = {method: fz.segment(pixels, 2, method).labels for method in ("fcm", "nfcm")}
        classes = np.minimum(truth, 2)  # 0 is unlabelled, 1 is flower, and the rest is background
        right = {key: fz.metrics.accuracy(classes, one, ignore=0) for key, one in labels.items()}
        yield {"image": name, **right}


def dubai_tiles() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Tiles at 256 by 256. The truth is 0 on water, 1 on the other classes, and −1 elsewhere."""
    colours = [(226, 169, 41), (132, 41, 246), (110, 193, 228), (60, 16, 152), (254, 221, 58)]
    root = fz.datasets.data_home() / "dubai"
    for file in sorted((root / "images").iterdir()):
        picture, mask = (
            np.asarray(PIL.Image.open(path).convert("RGB").resize((256, 256), resampling))
            for path, resampling in (
                (file, PIL.Image.Resampling.BICUBIC),
                (next((root / "masks").glob(f"{file.stem}.*")), PIL.Image.Resampling.NEAREST),
            )
        )
        matches = (mask[:, :, None] == colours).all(axis=-1)
        yield file.stem, picture, np.where(matches.any(axis=-1), ~matches[..., 0], -1)


def superpixel_methods() -> Iterator[Row]:
    """ISA_AMFR, its rivals and its ablations on Dubai tiles (water, c = 2) and on BSDS500."""
    cases = [("Dubai", *tile, 2) for tile in dubai_tiles()]
    for name in BERKELEY:
        scene = fz.datasets.bsds500(name)
        large = [np.sum(np.bincount(one.ravel()) > 0.05 * one.size) for one in scene.truth]
        cases.append(("Berkeley", name, scene.image, scene.truth, np.median(large).clip(2, 5)))
    isa_amfr, groups = fz.methods.isa_amfr, set(fz.features.GROUPS)
    methods = {
        **{name: name.lower() for name in ("FCM", "FLICM", "AFCM_S1", "SFFCM", "ISA_AMFR")},
        "SLIC, Lab": fz.methods.sffcm(seeds=400),
        "No pruning": isa_amfr(prune=False),
        "No separation": isa_amfr(separate=False),
        "Selection first": isa_amfr(select_first=True),
        **{f"No {group}": isa_amfr(groups=groups - {group}) for group in fz.features.GROUPS},
    }
    for source, name, image, truth, c in cases:
        runs = {title: fz.segment(image, int(c), method) for title, method in methods.items()}
        labels = {title: run.labels for title, run in runs.items()}
        table = fz.features.feature_table(image)
        squares, areas = table.superpixels, np.bincount(table.superpixels.flat)
        medians = fz.features.pool(image, squares, "median")
        labels["SLIC, RGB"] = fz.cluster(medians, int(c), sample_weight=areas).labels[squares]
        labels["Pooled colour"] = fz.cluster(table.scaled[:, :3], int(c)).labels[squares]
        labels["14 features"] = fz.cluster(table.scaled, int(c)).labels[squares]
        labels["FCM, Lab"] = fz.segment(rgb2lab(image), int(c)).labels
        dropped = 14 - len(runs["ISA_AMFR"].details.kept_features)
        for title, found in labels.items():
            row = {"set": source, "image": name, "c": int(c), "method": title}
            row["Rand"] = fz.metrics.rand_index(truth, found)
            row["pair F"] = fz.metrics.pair_f_score(truth, found)
            row["adjusted Rand"] = fz.metrics.adjusted_rand_index(truth, found)
            yield row | ({"dropped": dropped} if title == "ISA_AMFR" else {})


def type2_variants() -> dict[str, tuple[fz.methods.Method | str, str | None]]:
    """Each method and its start: the paper's four, and AIT2IFCM without each of its parts."""
    ait2ifcm = partial(fz.methods.ait2ifcm, stop="index", value_range=(0, 255))
    return {
        "FCM": ("fcm", "random"),
        "IFCM": (fz.methods.ifcm(value_range=(0, 255)), "random"),
        "IT2FCM": ("it2fcm", "random"),
        "AIT2IFCM": (ait2ifcm(), "peaks"),
        "Random start": (ait2ifcm(), "random"),
        "Euclid's distance": (ait2ifcm(alpha=1), "peaks"),
        "No interval": (ait2ifcm(2.25, 2.25), "peaks"),
        "No index": (ait2ifcm(stop="centres"), "peaks"),
        "FCM from the peaks": ("fcm", "peaks"),
        "FCM, default start": ("fcm", None),
    }


def index_curve(run: fz.Result) -> Row:
    notes = run.history.notes
    return {f"index {name}": notes[t].f_api for name, t in (("start", 0), ("next", 1), ("end", -1))}


def type2_on_the_papers_images() -> Iterator[Row]:
    """AIT2IFCM's four photographs, with model-labelled merges; random starts average 20 seeds."""
    for name in fz.datasets.PAPER_CLASSES:
        scene = fz.datasets.bsds500_classes(name)
        truth, c = scene.truth, int(scene.truth.max()) + 1
        yield {"image": name, "method": "One label", "accuracy": np.mean(truth == 0)}
        for title, (method, init) in type2_variants().items():
            seeds = range(1 if init == "peaks" else 20)
            runs = [fz.segment(scene.image, c, method, init=init, rng=seed) for seed in seeds]
            found = np.array([fz.metrics.match_clusters(truth, run.labels) for run in runs])
            wrong, last, is_last = found != truth, found == c - 1, truth == c - 1
            overlap = (last & is_last).sum(axis=(1, 2)) / (last | is_last).sum(axis=(1, 2))
            yield {
                "image": name,
                "method": title,
                "accuracy": 1 - wrong.mean(),
                "last class IoU": overlap.mean(),
                "corner error": wrong[:, :80, -120:].mean(),
                "iterations": np.mean([run.n_iter for run in runs]),
            } | (index_curve(runs[0]) if title == "No index" else {})


def type2_elsewhere() -> Iterator[Row]:
    """The same methods on the other BSDS500 photographs, with c = 3; random starts average 3."""
    for name in (name for name in BERKELEY if str(name) not in fz.datasets.PAPER_CLASSES):
        scene = fz.datasets.bsds500(name)
        for title, (method, init) in type2_variants().items():
            seeds = range(1 if init == "peaks" else 3)
            runs = [fz.segment(scene.image, 3, method, init=init, rng=seed) for seed in seeds]
            score = np.mean([fz.metrics.adjusted_rand_index(scene.truth, r.labels) for r in runs])
            count = np.mean([run.n_iter for run in runs])
            yield {"image": name, "method": title, "adjusted Rand": score, "iterations": count}


def type2_on_cells() -> Iterator[Row]:
    """Adjusted Rand of FCM and of AIT2IFCM's two stopping rules; c = 2 for nuclei, and else 3."""
    rules = {f'stop="{rule}"': fz.methods.ait2ifcm(stop=rule) for rule in ("index", "centres")}
    for name, pixels, truth in with_masks("cells"):
        truth, c = (truth > 0, 2) if "nuclei" in name else (truth, 3)
        yield {"image": name} | {
            title: fz.metrics.adjusted_rand_index(truth, fz.segment(pixels, c, method).labels)
            for title, method in ({"FCM": "fcm"} | rules).items()
        }


def cluster_counts() -> Iterator[Row]:
    """How often each index finds the true c, among 2 to 8: generated scenes, then real ones."""
    settings = list(product(range(2, 7), (False, True), (1, 6), (0, 1), (3, 8), (0, 0.1)))
    generated = []
    for seed, (c, coloured, unevenness, blur, noise, shade) in enumerate(2 * settings, start=2000):
        scene = fz.datasets.patchwork(
            c, 64, coloured=coloured, unevenness=unevenness, blur=blur, noise=noise, rng=seed
        )
        traits = {
            "all": True,
            "two classes": c == 2,
            "colour": coloured,
            "unequal classes": unevenness > 1,
            "blurred": blur > 0,
            "noisier": noise > 3,
            "unevenly lit": shade > 0,
        }
        generated.append((fz.datasets.shading(scene.image, shade), c, traits))
    real = [
        (pixels, 2 if "nuclei" in name else len(np.unique(truth)), {"real": True})
        for folder in ("cells", "mri")
        for name, pixels, truth in with_masks(folder)
    ]
    for method, cases in product(("fcm", "fcm_s1"), (generated, real)):
        choices = [
            fz.choose_n_clusters(image, range(2, 9), method).choices for image, _, _ in cases
        ]
        errors = np.array([[*one.values()] for one in choices]) - [[c] for _, c, _ in cases]
        for trait in cases[0][2]:
            own = errors[[bool(traits[trait]) for _, _, traits in cases]]
            for outcome, share in (("right", own == 0), ("too many", own > 0)):
                row = {"method": method, "scenes": trait, "n": len(own), "outcome": outcome}
                yield row | dict(zip(choices[0], share.mean(axis=0), strict=True))


def unseen_cases() -> dict[str, tuple[dict[str, Any], str | None]]:
    """By kind, the cases and their noise. ``regions`` was tuned on the images between these."""
    D = fz.datasets
    berkeley = {}
    for name in sorted(map(str, BERKELEY))[1::2]:
        scene = D.bsds500(name)
        large = [np.sum(np.bincount(one.ravel()) > 0.05 * one.size) for one in scene.truth]
        berkeley[name] = scene.image, scene.truth, int(np.median(large).clip(2, 5))
    flowers = {n: (x, np.minimum(t, 2) - 1) for n, x, t in list(with_masks("flowers"))[1::2]}
    truth = D.stripes().truth
    textures = {
        "diagonals": D.stripes(angles=(45, 135), noise=8),
        "grey furrows": D.stripes(tones=(100, 130), amplitude=40, noise=8),
        "close angles": D.stripes(angles=(10, 60), frequency=0.25, noise=15),
    } | {
        f"{a} in {b}": (np.where(truth, D.photo(a)[-256:, -256:], D.photo(b)[-256:, -256:]), truth)
        for a, b in (("brick", "grass"), ("grass", "gravel"), ("gravel", "brick"))
    }
    grey, coloured = (
        {f"{p} {s}": D.cloth(p, coloured=dyed, rng=s) for s in (200, 201) for p in D.PATTERNS}
        for dyed in (False, True)
    )
    patchworks = {
        f"patchwork {s}": D.patchwork(3 + s % 3, 128, coloured=s > 202, rng=s)
        for s in range(200, 206)
    }
    return {
        "Clean cloths": (grey, None),
        "Cloths, 5%": (grey, "mixed:0.05"),
        "Cloths, 10%": (grey, "mixed:0.1"),
        "Dyed cloths, 10%": (coloured, "mixed:0.1"),
        "Patchworks, 1%": (patchworks, "mixed:0.01"),
        "Berkeley": (berkeley, None),
        "Dubai": ({n: (x, t) for n, x, t in list(dubai_tiles())[1::2]}, None),
        "Flowers": (flowers, None),
        "Coasts": ({place: D.coast(place) for place in list(D.PLACES)[1::2]}, None),
        "Textures": (textures, None),
    }


def compared(methods: Any, kinds: Iterable[str] | None = None) -> Iterator[Row]:
    """A row for each kind and method, with a list of scores, one for each case."""
    everything = unseen_cases()
    for kind in kinds or everything:
        cases, noise = everything[kind]
        table = fz.compare(methods, cases, noise=noise, n_jobs=2, cache=False, progress=False)
        for method, runs in table.groupby("method", sort=False):
            row = {"kind": kind, "method": method, "seconds": runs["seconds"].median()}
            for score in ("accuracy", "adjusted Rand"):
                row[score] = [None if np.isnan(v) else round(v, 4) for v in runs[score]]
            yield row


def leaderboard() -> Iterator[Row]:
    """Every method and baseline with its defaults, on images that our two were not tuned on."""
    return compared([*fz.METHODS, *fz.comparison.BASELINES])


def own_ablations() -> Iterator[Row]:
    """``robust`` and ``regions`` without each of their parts, on the leaderboard's images."""
    robust, regions = fz.methods.robust, fz.methods.regions
    shapes = {
        "3 × 3 patches": robust(window=3),
        "7 × 7 patches": robust(window=7),
        "16 templates": robust(templates=16),
        "No learning": lambda image, c: fz.segment(image, c, "robust", max_iter=0, tol=0),
    }
    yield from compared(shapes, ["Cloths, 5%", "Cloths, 10%", "Dyed cloths, 10%", "Patchworks, 1%"])
    parts = {
        "No bonds": regions(bonding=0),
        "No texture": regions(texture=0),
        "Neither": regions(bonding=0, texture=0),
        "Equal bonds": regions(tolerance=1e6),
    }
    yield from compared(parts, ["Berkeley", "Dubai", "Flowers", "Coasts", "Textures"])


EXPERIMENTS: list[Callable[[], Iterator[Row]]] = [
    berkeley_baselines,
    berkeley_fcm,
    real_cells,
    real_flowers,
    superpixel_methods,
    type2_on_the_papers_images,
    type2_elsewhere,
    type2_on_cells,
    cluster_counts,
    leaderboard,
    own_ablations,
]


def rounded(row: Row) -> Row:
    return {key: float(f"{v:.5g}") if isinstance(v, float) else v for key, v in row.items()}


def main() -> None:
    sections, asked = [], sys.argv[1:]
    for experiment in EXPERIMENTS:
        name, measured = experiment.__name__, None
        try:
            measured = list(tqdm(experiment(), name)) if name in asked or not asked else None
        except FileNotFoundError as error:
            print(f"Keeping the recorded {name}: {error}")
        measured = measured or fz.datasets.recorded_scores(name)
        # A row to a line keeps the file's changes readable.
        rows = ",\n".join(json.dumps(rounded(row)) for row in measured)
        about = json.dumps(experiment.__doc__)
        sections.append(f'"{name}": {{"about": {about}, "rows": [\n{rows}\n]}}')
    RESULTS_FILE.write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
