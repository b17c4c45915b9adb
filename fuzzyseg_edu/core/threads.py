"""Keep small matrix products on one thread."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController

from .method import Method
from .samples import Samples

MOST_FEATURES = 64

_libraries = cache(ThreadpoolController)
_lock, _limit, _runs = Lock(), ExitStack(), 0


def suitable_threads(method: Method, samples: Samples) -> AbstractContextManager[Any]:
    """With few features, threads slow a block's products: severalfold, if the machine is busy."""
    if method.threads or samples.X.shape[1] > MOST_FEATURES:
        return nullcontext()
    return _one_thread()


@contextmanager
def _one_thread() -> Iterator[None]:
    """The limit belongs to the whole process: the first run sets it, and the last one lifts it."""
    global _runs
    with _lock:
        if not _runs:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _runs += 1
    try:
        yield
    finally:
        with _lock:
            _runs -= 1
            if not _runs:
                _limit.close()
