"""Running a server or the bot until it is stopped."""

import gc
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Ctrl+C or a request to terminate unwinds the block, and is no error."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def shorten_pauses() -> None:
    """Keep the garbage collector from searching all that was imported, which stalls a request."""
    gc.freeze()
    gc.set_threshold(2_000)
