"""The command's own output, which must never stop its work."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

EXPECTED = (ValueError, OSError, MemoryError)  # the failures that get one sentence, no traceback


def complain(message: object) -> None:
    print(f"fuzzyseg: {message}", file=sys.stderr)


@contextmanager
def tolerant_console() -> Iterator[None]:
    """Escape what the console cannot show, and drop what it does not take, as after ``| head``."""
    out, err = (cast(TextIO, stream and _Tolerant(stream)) for stream in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        yield


class _Tolerant:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        encoding = self._stream.encoding or "utf-8"
        try:
            self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
            self._stream.flush()
        except OSError:
            # Or Python would fail again as it exits, on the text that is still in the buffer.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())
        return len(text)

    def flush(self) -> None:
        """Every write is flushed at once."""
