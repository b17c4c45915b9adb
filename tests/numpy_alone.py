"""Print results that need NumPy alone. They must be the same in every Python, on 32 bits too."""

import numpy as np

import fuzzyseg_edu as fz

NEED_SCIPY = {"sffcm", "isa_amfr", "regions", "morph_fcm", "robust"}

rng = np.random.default_rng(0)
truth = np.indices((40, 48)).sum(axis=0) // 30
tones = np.array([[40, 70, 110], [190, 90, 60], [150, 210, 170]])
image = rng.normal(tones[truth], 20).clip(0, 255).astype(np.uint8)
large = np.tile(image, (40, 30, 1))  # large enough to have its memory checked

results = {name: fz.segment(image, 3, name) for name in fz.METHODS if name not in NEED_SCIPY}
results["isa_amfr"] = fz.cluster(image.reshape(-1, 3), 3, "isa_amfr")
results["applied"] = fz.segment(large, 3).apply(image)
for name, result in results.items():
    labels, indices = result.labels.reshape(truth.shape), fz.metrics.validity_indices(result)
    scores = fz.metrics.accuracy(truth, labels), fz.metrics.iou(truth, labels), *indices.values()
    print(name, result.n_iter, *(f"{value:.5g}" for value in (result.objective, *scores)))
print(fz.choose_n_clusters(image).describe())
for name in fz.exercises.__all__:
    if name.startswith("check_"):
        print(name, getattr(fz.exercises, name)(lambda *arrays: 0.123).message.splitlines()[0])
