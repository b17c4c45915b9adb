"""A job that cannot fit is refused before it starts."""

import subprocess
import sys
import tracemalloc

import numpy as np
import PIL.Image
import pytest
import tifffile

import fuzzyseg_edu as fz
from fuzzyseg_edu.inputs import image_data, memory


def test_a_job_that_cannot_fit_is_refused(monkeypatch):
    image = np.tile(fz.datasets.photo("camera"), (4, 4))
    result = fz.segment(image, 4)
    monkeypatch.setattr(memory, "free_bytes", lambda: 1e8)
    with pytest.raises(
        MemoryError, match=r"flicm .* needs about 0\.\d+ GB .* 0\.1 GB is free\. Crop"
    ):
        fz.segment(image, 4, "flicm")
    with pytest.raises(MemoryError, match="one at a time"):
        _ = result.memberships


def test_only_the_image_whose_values_never_repeat_is_refused(monkeypatch):
    noisy = np.random.default_rng(0).random((1000, 1000, 12), dtype=np.float32)
    monkeypatch.setattr(memory, "free_bytes", lambda: 1.2e8)
    with pytest.raises(MemoryError, match="fcm with c = 2"):
        fz.segment(noisy, 2, channel_axis=-1)
    assert fz.segment(np.tile(noisy[:20, :20], (50, 50, 1)), 2, channel_axis=-1).converged


@pytest.mark.filterwarnings("ignore::fuzzyseg_edu.ConvergenceWarning")
@pytest.mark.parametrize("kind", ["8-bit colour", "12 noisy bands"])
@pytest.mark.parametrize("name", fz.METHODS)
def test_footprints_are_near_the_truth(name, kind, monkeypatch):
    image = np.tile(fz.datasets.photo("coffee")[::2, ::2] // 8, (3, 3, 1))
    if kind == "12 noisy bands":
        image = np.random.default_rng(0).normal(np.tile(image[:400, :500], 4)).astype(np.float32)
    monkeypatch.setattr(fz.features.superpixels, "MOST_RADII", 2)
    fz.segment(image[:99, :99], 2, name, channel_axis=-1, max_iter=0, tol=0)
    tracemalloc.start()
    result = fz.segment(image, 4, name, channel_axis=-1, max_iter=2, tol=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    asked = []
    monkeypatch.setattr(memory, "UNCHECKED", 0)
    monkeypatch.setattr(memory, "free_bytes", lambda: 0)
    monkeypatch.setattr(memory, "check_memory", lambda needed, *_: asked.append(needed))
    result.method.footprint.check(image_data(image, channel_axis=-1), 4, name)
    most = np.inf if result.method.footprint is fz.methods.Method.footprint else 1.4
    assert 0.7 < asked[0] / peak < most, f"Its footprint is {asked[0] / peak:.2f} times its peak."


@pytest.mark.parametrize(
    ("line", "folder", "files"),
    [
        ("0::/", "", memory.CGROUP_FILES[""]),
        ("0::/users/ann/kernel", "users/ann", memory.CGROUP_FILES[""]),
        ("4:memory:/docker/a1", "memory/docker/a1", memory.CGROUP_FILES["memory"]),
        ("4:memory:/docker/a1", "memory", memory.CGROUP_FILES["memory"]),  # as seen from inside
    ],
)
def test_a_containers_limit_and_its_other_kernels_count(tmp_path, monkeypatch, line, folder, files):
    (tmp_path / "cgroup").write_text(f"5:cpu:/\n{line}\n")
    (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    limit, used, cache = files
    for name, text in ((limit, "9000"), (used, "8000"), ("memory.stat", f"anon 1\n{cache} 500")):
        (tmp_path / folder / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "MEMBERSHIP_FILE", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "CGROUPS", tmp_path)
    assert memory.free_bytes() == 1500


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is set by Linux's own call")
def test_refusals_are_quick_under_a_cap(tmp_path):
    PIL.Image.new("1", (13_000, 13_000)).save(tmp_path / "huge.png")
    PIL.Image.fromarray(np.tile(np.eye(50, dtype=bool), (120, 120))).save(tmp_path / "large.png")
    tifffile.imwrite(
        tmp_path / "bands.tif",
        shape=(200, 4000, 4000),
        dtype="u2",
        photometric="minisblack",
        planarconfig="separate",
    )
    (tmp_path / "empty.heic").touch()
    (tmp_path / "text.jpg").write_text("not a picture")
    program = (
        "import resource as r, sys; from fuzzyseg_edu.cli import main; "
        "r.setrlimit(r.RLIMIT_AS, (2**31,) * 2); r.setrlimit(r.RLIMIT_CPU, (20, 20)); "
        "sys.exit(main(['segment', '.', '-c', '2', '-m', 'flicm']))"
    )
    ran = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env={"OMP_NUM_THREADS": "1"},
    )
    causes = ("6.4 GB", "no image", "exceeds the limit", "flicm with c = 2", "no image", "5 of 5")
    assert ran.returncode == 1
    for line, cause in zip(ran.stderr.splitlines(), causes, strict=True):
        assert cause in line
