"""Scores that were measured on data that we may not ship, or that take minutes to compute."""

import json
from pathlib import Path
from typing import Any

RESULTS_FILE = Path(__file__).with_name("scores.json")


def recorded_scores(experiment: str) -> list[dict[str, Any]]:
    """One experiment's rows from the results file, which ``benchmarks/scores.py`` regenerates."""
    experiments = json.loads(RESULTS_FILE.read_text(encoding="utf-8"))
    if experiment not in experiments:
        raise ValueError(f"No experiment {experiment!r}; choose from {', '.join(experiments)}.")
    return experiments[experiment]["rows"]
