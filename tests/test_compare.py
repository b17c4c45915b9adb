"""``compare``: its fairness, its cache, its table and its command."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import joblib
import numpy as np
import pandas as pd
import PIL.Image
import pytest
from scipy.stats import ttest_rel
from skimage.filters import threshold_multiotsu
from threadpoolctl import threadpool_info, threadpool_limits

import fuzzyseg_edu as fz
from fuzzyseg_edu.cli import main
from fuzzyseg_edu.comparison import BASELINES, Case, Table

CASES = {
    f"scene {s}": fz.datasets.patchwork(3, 32, coloured=s == 2, noise=3, rng=s) for s in range(3)
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")


def outcomes(table):
    return pd.DataFrame(table).drop(columns=["seconds", "cached"])


def test_rows_are_what_segment_gives():
    table = fz.compare(
        ["fcm", fz.methods.flicm(m=1.5), fz.methods.enfcm, *BASELINES], CASES, range(2)
    )
    assert isinstance(table, pd.DataFrame)
    assert len(table) == 7 * 3 * 2
    assert not any(table["error"])
    row, scene = table.iloc[-6], CASES["scene 2"]
    labels = fz.segment(scene.image, 3, fz.methods.flicm(m=1.5), rng=1).labels
    assert fz.metrics.scores(scene.truth, labels).items() <= row.to_dict().items()
    assert table.query("method in ('kmeans', 'otsu')")["accuracy"].min() > 0.7


def test_every_method_sees_the_same_noisy_pixels():
    seen = []

    def vandal(image):
        seen.append(image.copy())
        image[...] = 0
        return image.reshape(32, 32, -1)[..., 0]

    unseeded = {"mine": lambda image, rng: image + np.random.default_rng().random(image.shape)}
    for noise in (["gaussian:9", "mixed:0.1"], unseeded):
        seen.clear()
        fz.compare({"a": vandal, "b": vandal}, CASES, (0, 1), noise, cache=False)
        assert all(map(np.array_equal, seen[::2], seen[1::2]))
        assert len({one.tobytes() for one in seen}) == len(seen) // 2


def test_a_failure_is_a_row_and_is_tried_again():
    def picky(image, c):
        assert image.ndim == 2, "grey only"
        return image // 100

    for _ in range(2):
        table = fz.compare(["fcm", picky, lambda image: image[:3]], CASES)
        assert table.iloc[-2]["error"].startswith("AssertionError: grey only")
        assert not table.iloc[-2]["cached"]
        summary = table.summary()
        assert (summary["failed"].tolist(), summary["images"].tolist()) == ([0, 1, 3], [3, 2, 0])


def test_ignored_pixels_labellers_and_abstentions():
    scene = CASES["scene 0"]
    wrong = np.where(np.indices((32, 32))[0] < 8, 0, scene.truth)
    hidden = np.where(wrong == scene.truth, scene.truth, -1)
    cases = {
        "ignored": (scene.image, hidden),
        "masked": (fz.Image(scene.image, hidden >= 0), scene.truth),
        "two people": Case(scene.image, [scene.truth, wrong], 3),
    }
    table = fz.compare({"wrong": lambda image: wrong, "shy": lambda image: hidden}, cases)
    half = (1 + np.mean(wrong == scene.truth)) / 2
    assert table["accuracy"][::2].tolist() == pytest.approx([1, 1, half])
    assert table["accuracy"].iloc[-1] < 1


def test_a_budget_counts_evaluations(monkeypatch):
    limits = []
    monkeypatch.setattr(
        fz.comparison.runner, "segment", lambda *_, max_iter, rng: limits.append(max_iter)
    )
    fz.compare(
        ["fcm", "psofcm", lambda x, max_iter=0: limits.append(max_iter)],
        [CASES["scene 0"]],
        budget=450,
    )
    assert limits == [450, 3, 450]


def test_the_interval_is_paired_over_images():
    table = fz.compare(["fcm", "fcm_s1"], CASES, range(3), "gaussian:25")
    means = table.pivot_table("accuracy", "case", "method")
    expected = ttest_rel(means["fcm_s1"], means["fcm"]).confidence_interval()
    assert table.summary("accuracy").loc[1, ["low", "high"]].tolist() == pytest.approx(expected)
    assert table.summary("accuracy", against="fcm_s1").loc[1, "gain"] == 0


def test_an_interrupted_sweep_resumes(monkeypatch):
    real, calls = fz.comparison.runner._segmented, iter(range(9))

    def impatient(job):
        if next(calls) == 2:
            raise KeyboardInterrupt
        return real(job)

    monkeypatch.setattr(fz.comparison.runner, "_segmented", impatient)
    with pytest.raises(KeyboardInterrupt):
        fz.compare(["fcm"], CASES)
    resumed = fz.compare(["fcm"], CASES)
    assert resumed["cached"].tolist() == [True, True, False]
    assert outcomes(resumed).equals(outcomes(fz.compare(["fcm"], CASES, cache=False)))


def test_only_the_librarys_own_methods_are_kept():
    class fcm(fz.methods.fcm):
        pass

    impostor = fz.methods.variant("pcm", lambda X, V: abs(X.T - V))
    methods = {"class": fcm(), "variant": impostor, "function": lambda image: image > 99}
    methods |= {name: name for name in ("kmeans", "pcm", "it2fcm")}
    first, second = (fz.compare(methods, [CASES["scene 0"]])["cached"].tolist() for _ in range(2))
    assert (first, second) == ([False] * 6, [False] * 3 + [True] * 3)


def test_another_version_of_the_library_runs_again(monkeypatch):
    fz.compare(["fcm", "otsu"], CASES)
    monkeypatch.setattr(fz.comparison.cache, "_library", lambda: "edited")
    assert not fz.compare(["fcm", "otsu"], CASES)["cached"].any()


def test_changed_inputs_are_never_served_from_the_cache():
    image, truth = CASES["scene 0"].image.copy(), CASES["scene 0"].truth.copy()

    def is_cached(method, **keywords):
        return fz.compare({"mine": method}, [(image, truth)], **keywords)["cached"][0]

    given = 2, 2, 3, None, None
    assert [is_cached(fz.methods.fcm(m)) for m in given] == [False, True, False, False, True]
    assert not is_cached("fcm", budget=2)
    for array in (image, truth):
        array[0, 0] ^= 1
        assert not is_cached("fcm")


def test_processes_and_a_dask_cluster_agree_with_the_serial_run():
    distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
    arguments = (
        ["fcm", "kmeans", "kernel_fcm", lambda image: image.reshape(32, 32, -1)[..., 0] // 90],
        CASES,
        (0, 1),
        "gaussian:9",
    )
    serial = outcomes(fz.compare(*arguments, cache=False))
    assert outcomes(fz.compare(*arguments, cache=False, n_jobs=2)).equals(serial)
    settings = {
        "host": "127.0.0.1",
        "n_workers": 2,
        "threads_per_worker": 1,
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
        with joblib.parallel_config(backend="dask"), distributed.get_task_stream(client) as stream:
            assert outcomes(fz.compare(*arguments)).equals(serial)
        assert stream.data


def test_names_stay_text():
    names = ["=1+1", "-x", r"50% of $a_b$ & \x", "[b]<i>"]
    table = fz.compare(dict.fromkeys(names, "one_label"), CASES)
    summary = table.summary()
    assert pd.read_csv(StringIO(summary.to_csv()))["method"].tolist() == [
        "'=1+1",
        "'-x",
        *names[2:],
    ]
    assert "'=1+1" in table.pivot_table("Rand", "case", "method").to_csv()
    assert r"50\% of \$a\_b\$ \& \textbackslash{}x" in summary.to_latex()
    assert r"5\% noise" in summary.to_latex(caption="5% noise")
    assert "<i>" not in table._repr_html_()
    assert isinstance(table[table["seed"] == 0], Table)
    assert fz.plots.encode(table.plot_gains(), "png")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "set/images").mkdir(parents=True)
    (tmp_path / "set/masks/c").mkdir(parents=True)
    for stem, scene in zip("abc", CASES.values(), strict=True):
        PIL.Image.fromarray(scene.image).save(tmp_path / f"set/images/{stem}.PNG")
    a, b, c = (scene.truth.astype(np.uint8) for scene in CASES.values())
    PIL.Image.fromarray(np.where(np.eye(32), np.uint8(255), a)).save(tmp_path / "set/masks/a.png")
    PIL.Image.fromarray(fz.pictures.paint(b)).save(tmp_path / "set/masks/b.bmp")
    for person in "12":
        fz.write_labels(tmp_path / f"set/masks/c/{person}.tif", c)
    return tmp_path / "set"


def test_cases_from_folders(folder):
    table = fz.compare(["fcm"], fz.load_cases(folder, ignore=[255]))
    assert table["c"].tolist() == [3, 3, 3]
    assert table["accuracy"].min() > 0.99
    (folder / "masks/a.png").unlink()
    with pytest.raises(FileNotFoundError, match=r"a\.PNG"):
        fz.load_cases(folder)


def test_the_command(folder, capsys):
    command = [
        "compare",
        str(folder),
        "-m",
        "fcm",
        "fcm_s1:alpha=1:window=5",
        "otsu",
        "--ignore",
        "255",
    ]
    command += ["--noise", "none", "gaussian:20", "--seeds", "2", "-o", str(folder / "out")]
    assert main(command) == 0
    assert "fcm_s1:alpha=1:window=5" in capsys.readouterr().out
    assert len(pd.read_csv(folder / "out/runs.csv")) == 3 * 3 * 2 * 2
    assert len(list((folder / "out").iterdir())) == 4
    assert main(command) == 1
    assert main([*command, "--overwrite", "-c", "300"]) == 1
    assert "otsu failed on a" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"methods": ["fcm", "fcm"]}, "Two methods"),
        ({"methods": ["fmc"]}, "Unknown method"),
        ({"methods": []}, "at least one"),
        ({"cases": [np.eye(3)]}, "a pair"),
        ({"cases": [(np.eye(3), np.eye(4))]}, "but its truth"),
        ({"noise": [lambda x, rng: x, lambda x, rng: -x]}, "Two noises"),
        ({"seeds": 5}, "range"),
        ({"noise": "pink:3"}, "KIND:LEVEL"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        fz.compare(**{"methods": ["fcm"], "cases": CASES} | arguments)


def test_masks_that_would_mislead(folder):
    disc = (255 * (np.hypot(*np.ogrid[-16:16, -16:16]) < 9)).astype(np.uint8)
    PIL.Image.fromarray(np.dstack([disc, 0 * disc, 0 * disc, disc])).save(folder / "masks/a.png")
    assert (fz.load_cases(folder)["a"].truth == disc // 255).all()
    PIL.Image.fromarray(disc).save(folder / "masks/a.png")
    with pytest.raises(ValueError, match="one class"):
        fz.compare(["fcm"], fz.load_cases(folder, ignore=255))


def test_the_summary_shows_c(folder, capsys):
    assert main(["compare", str(folder), "-m", "fcm", "--no-cache"]) == 0
    assert "fcm 3 to 4" in capsys.readouterr().out


def test_ignored_pixels_are_clustered_and_those_outside_are_not(tmp_path, capsys):
    truth = np.repeat(np.arange(4, dtype=np.uint8), [20, 6, 7, 7]) * np.ones((40, 1), np.uint8)
    image = fz.datasets.gaussian_noise(np.array([0, 140, 180, 220], dtype=np.uint8)[truth], 3)
    for name, pixels in (("images", image), ("masks", truth)):
        (tmp_path / name).mkdir()
        PIL.Image.fromarray(pixels).save(tmp_path / name / "head.png")
    ignored, outside = (
        fz.compare(["fcm"], fz.load_cases(tmp_path, **{way: 0})).iloc[0]
        for way in ("ignore", "outside")
    )
    assert (ignored["c"], ignored["unscored_clusters"], ignored["accuracy"] < 0.9) == (3, 1, True)
    assert (outside["c"], outside["unscored_clusters"], outside["accuracy"]) == (3, 0, 1)
    for flag in ("--ignore", "--outside"):
        assert main(["compare", str(tmp_path), "-m", "fcm", flag, "0"]) == 0
        assert ("give --outside" in capsys.readouterr().err) == (flag == "--ignore")


@pytest.mark.parametrize("name", ["summary.csv", "runs.csv", "summary.tex", "gains.png"])
def test_the_command_keeps_other_peoples_tables(folder, capsys, name):
    (folder / name).write_text("mine")
    assert main(["compare", str(folder), "-m", "fcm", "-o", str(folder), "--overwrite"]) == 1
    assert "did not write it" in capsys.readouterr().err
    assert (folder / name).read_text() == "mine"


def test_a_function_gets_c_wherever_it_can_take_it():
    seen = []

    def note(image, *values):
        seen.append(values)
        return np.zeros(image.shape, dtype=int)

    functions = [
        lambda image, k=2: note(image, k),
        lambda image, classes=None: note(image, classes),
        lambda image, window=5, n_clusters=2: note(image, window, n_clusters),
        lambda image, c, /: note(image, c),
        lambda image, *, c: note(image, c),
        lambda image, sigma=1.5: note(image, sigma),
    ]
    fz.compare(dict(enumerate(functions)), [CASES["scene 0"]], cache=False)
    assert seen == [(3,), (3,), (5, 3), (3,), (3,), (1.5,)]


@pytest.mark.parametrize("axis", [None, 0, -1])
def test_the_truth_tells_volumes_from_bands(axis):
    scene = CASES["scene 0"]
    image = np.stack([scene.image] * 6, axis=axis or 0)
    truth = np.stack([scene.truth] * 6) if axis is None else scene.truth
    table = fz.compare(["fcm", "flicm", "otsu", "kmeans", "median_fcm"], [(image, truth)])
    assert table["accuracy"].min() > 0.95


@pytest.mark.parametrize("content", ["[]", "null", "{}", "3", '{"accuracy": "high"}', "{"])
def test_a_damaged_cache_is_not_believed(tmp_path, content):
    first = fz.compare(["fcm"], CASES)
    for file in (tmp_path / "cache").rglob("*.json"):
        file.write_text(content)
    again = fz.compare(["fcm"], CASES)
    assert outcomes(again).equals(outcomes(first))
    assert not again["cached"].any()


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path):
    (tmp_path / "file").touch()
    assert fz.compare(["fcm"], CASES, cache=tmp_path / "file" / "runs")["accuracy"].min() > 0.9


def test_threads_leave_the_process_as_it_was():
    def state():
        return list(warnings.filters), [pool["num_threads"] for pool in threadpool_info()]

    fz.compare(["kmeans"], CASES, cache=False)  # which loads its libraries
    with threadpool_limits(2):
        before = state()
        with joblib.parallel_config(backend="threading"):
            fz.compare(["fcm", "flicm", "kmeans"], CASES, range(6), n_jobs=2, cache=False)
        assert state() == before
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda c: fz.segment(CASES["scene 2"].image, c), [2, 3, 4] * 8))
        assert state() == before


@pytest.mark.parametrize("noise", [0, 3])
def test_otsu_finds_classes_that_share_an_even_bin(noise):
    truth = np.arange(900).reshape(30, 30) // 300
    image = np.array([0, 100, 60000])[truth] + np.random.default_rng(0).normal(0, noise, (30, 30))
    assert (BASELINES["otsu"](image, 3, None, None) == truth).all()


@pytest.mark.parametrize("c", [2, 3, 4])
def test_otsu_agrees_with_scikit_image_on_eight_bits(c):
    camera = fz.datasets.photo("camera")
    expected = np.digitize(camera, threshold_multiotsu(camera, c), right=True)
    assert (BASELINES["otsu"](camera, c, None, None) == expected).all()
