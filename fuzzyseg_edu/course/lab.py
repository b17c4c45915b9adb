"""Start JupyterLab."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

OWN_OPTIONS = ("--student", "--no-launch", "--help", "-h")


def launch(notebook: Path, options: Sequence[str] = ()) -> int:
    """Run JupyterLab in the notebook's folder, with that notebook open, until it is stopped."""
    # The playground's upload is one message, which the server would otherwise limit to 10 MB.
    limit = '--ServerApp.tornado_settings={"websocket_max_message_size": 1000000000}'
    command = [sys.executable, "-m", "jupyterlab", limit, *options, notebook.name]
    lab = subprocess.Popen(command, cwd=notebook.parent, env=kernel_environment())
    while True:
        # Ctrl-C reaches JupyterLab too, which asks before it stops. Do not kill it mid-save.
        with suppress(KeyboardInterrupt):
            return lab.wait()


def kernel_environment() -> dict[str, str]:
    """Ours, without a choice of Matplotlib backend, under which notebooks would show no figures."""
    return {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}


def split_options(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The words of a command line that are ours, and the options that JupyterLab knows."""
    if not any(word.startswith("-") and word not in OWN_OPTIONS for word in words):
        return list(words), []
    from jupyter_server import serverapp
    from jupyterlab import labapp

    flags = {*serverapp.flags, *labapp.LabApp.flags}
    aliases = {*serverapp.aliases, *labapp.LabApp.aliases}
    ours, theirs, rest = [], [], iter(words)
    for word in rest:
        name, equals, _ = word.lstrip("-").partition("=") if word[:1] == "-" else ("", "", "")
        if name in flags:
            theirs.append(word)
        elif name in aliases or "." in name:  # a setting, such as --ServerApp.port
            theirs.append(word if equals else f"{word}={next(rest, '')}")
        else:
            ours.append(word)
    return ours, theirs
