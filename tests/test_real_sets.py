"""The commands, on the real data sets that FUZZYSEG_DATA names."""

import os
from pathlib import Path

import pandas as pd
import pytest

import fuzzyseg_edu as fz
from fuzzyseg_edu.cli import main
from fuzzyseg_edu.metrics import adjusted_rand_index


def folder(name):
    path = Path(os.environ.get("FUZZYSEG_DATA", "absent"), name)
    if not path.is_dir():
        pytest.skip(f"FUZZYSEG_DATA does not name a folder that holds {name}/")
    return path


@pytest.mark.parametrize(
    ("name", "flags", "counts", "least"),
    [
        ("mri", ["--outside", "0"], {3}, 0.81),
        ("flowers", ["--ignore", "0"], {2}, 0.75),
        ("dubai", ["--ignore", "155"], {3, 4, 5}, 0.25),
        ("cells", ["--foreground"], {2}, 0.4),
    ],
)
def test_both_commands(tmp_path, name, flags, counts, least):
    root, out = folder(name), ["-o", str(tmp_path)]
    assert main(["compare", str(root), "-m", "fcm", "--no-cache", *flags, *out]) == 0
    runs = pd.read_csv(tmp_path / "runs.csv")
    assert set(runs["c"]) == counts
    assert runs["adjusted Rand"].mean() > least
    assert main(["segment", str(root / "images"), "-c", "3", *out]) == 0
    assert len(list(tmp_path.glob("*_labels.*"))) == len(runs)


def test_the_cells_under_the_methods_that_failed_on_them():
    root = folder("cells")
    for path in sorted((root / "images").iterdir()):
        image, truth = fz.read_image(path), fz.read_labels(*root.glob(f"masks/{path.stem}.*"))
        truth, c = (truth > 0, 2) if "nuclei" in path.name else (truth, 3)
        plain, type2, superpixels = (
            adjusted_rand_index(truth, fz.segment(image, c, name).labels)
            for name in ("fcm", "ait2ifcm", "sffcm")
        )
        assert type2 > plain - 0.05
        assert superpixels > 0.9 or path.stem != "wbc1_240"
