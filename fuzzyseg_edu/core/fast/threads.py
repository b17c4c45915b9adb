"""Keep small matrix products on one thread. More can slow them severalfold on a busy machine."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Lock

MOST_FEATURES = 64  # with more, the products are large enough to gain from threads

_lock, _limit, _runs, _libraries = Lock(), ExitStack(), 0, None


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit belongs to the whole process: the first run sets it, and the last one lifts it."""
    global _runs, _libraries
    with _lock, suppress(ImportError):  # a browser has neither threads nor this package
        _runs += 1
        if _runs == 1:
            from threadpoolctl import ThreadpoolController

            _libraries = _libraries or ThreadpoolController()
            _limit.enter_context(_libraries.limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            _runs -= 1
            if not _runs:
                _limit.close()
