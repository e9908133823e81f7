"""Work that may take long runs in other processes, where it stalls no page and can be stopped.

Give a module's own function, or a rule's bound method. Its arguments and its answer are pickled.
It must be pure, because answers are remembered: no dice, and no campaign file.

Campaigns, calculators and the lab each have a lane of their own, so none can hold up another.
"""

import hashlib
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import LifoQueue
from typing import Any, ParamSpec, TypeVar

from gearwright.core.errors import BadInput, Busy, GearwrightError

P = ParamSpec("P")
T = TypeVar("T")

SECONDS = 30.0
WORKERS = 2
# Each request that waits holds one of the server's 40 threads, and pages need the rest.
MOST_WAITING = 16
MOST_WAITING_WITHOUT_A_LINK = 8
REMEMBERED_BYTES = 8 * 2**20
_CROWDED = "The workshop has too many forecasts waiting. Try again shortly."


def _work(pipe: Any, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    with suppress(EOFError, OSError):
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))


def _answer(job: bytes) -> bytes:
    try:
        function, arguments, options = pickle.loads(job)
        return pickle.dumps((function(*arguments, **options), None))
    except GearwrightError as refusal:
        return pickle.dumps((None, refusal))
    except Exception:
        return pickle.dumps((None, RuntimeError(traceback.format_exc())))


class _Worker:
    """A process that starts when it is first needed, and again after it was stopped."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._process: Any = None

    def answer(self, job: bytes) -> bytes:
        if self._process is None or not self._process.is_alive():
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            self._process = context.Process(
                target=_work, args=(theirs, self._niceness), daemon=True
            )
            self._process.start()
            theirs.close()
        self._pipe.send_bytes(job)
        if self._pipe.poll(SECONDS):
            return self._pipe.recv_bytes()
        self._process.kill()
        self._process.join()
        self._pipe.close()
        raise BadInput(
            f"That is past the limit of {SECONDS:g} seconds of work for one request. Ask for "
            "less, or use the command line, which has no such limit."
        )


class Lane:
    """Worker processes with their own queue, and their own memory of answers."""

    def __init__(self, workers: int, most_waiting: int, niceness: int) -> None:
        self._most_waiting = most_waiting
        self._lock = threading.Lock()
        self._running: dict[bytes, Future[bytes]] = {}
        self._done: OrderedDict[bytes, Future[bytes]] = OrderedDict()
        self._sizes: dict[bytes, int] = {}
        self._waiting = threading.Semaphore(most_waiting)
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for _ in range(workers):
            self._idle.put(_Worker(niceness))

    def begun(
        self, function: Callable[P, T], /, *arguments: P.args, **options: P.kwargs
    ) -> Callable[..., T]:
        """Start the work. Call what this gives for the answer, with the seconds to wait if any.

        After a `TimeoutError` the work goes on, so that asking again later finds it done.
        """
        future = self._start(pickle.dumps((function, arguments, options)))

        def answer(seconds: float | None = None) -> T:
            found: tuple[T, Exception | None] = pickle.loads(self._wait(future, seconds))
            if found[1]:
                raise found[1]
            return found[0]

        return answer

    def run(self, function: Callable[P, T], /, *arguments: P.args, **options: P.kwargs) -> T:
        """`function(*arguments, **options)`, within the limits. Call it from a `def` route."""
        return self.begun(function, *arguments, **options)()

    def _start(self, job: bytes) -> Future[bytes]:
        """Everyone who asks the same question shares one answer."""
        name = hashlib.sha256(job).digest()
        with self._lock:
            if name in self._done:
                self._done.move_to_end(name)
                return self._done[name]
            if name not in self._running:
                if len(self._running) >= self._most_waiting:
                    raise Busy(_CROWDED)
                self._running[name] = Future()
                threading.Thread(target=self._work_on, args=(name, job), daemon=True).start()
            return self._running[name]

    def _wait(self, future: Future[bytes], seconds: float | None) -> bytes:
        if future.done():
            return future.result()
        if not self._waiting.acquire(blocking=False):
            raise Busy(_CROWDED) if seconds is None else TimeoutError
        try:
            return future.result(seconds)
        finally:
            self._waiting.release()

    def _work_on(self, name: bytes, job: bytes) -> None:
        worker = self._idle.get()
        lasting = True
        try:
            answer = worker.answer(job)
        except BadInput as too_long:
            answer = pickle.dumps((None, too_long))
        except (EOFError, OSError):
            stopped = Busy("The forecast was interrupted. Try again.")
            answer, lasting = pickle.dumps((None, stopped)), False
        self._idle.put(worker)
        with self._lock:
            future = self._running.pop(name)
            if lasting:
                self._done[name], self._sizes[name] = future, len(answer) + 2048
            while sum(self._sizes.values()) > REMEMBERED_BYTES:
                del self._sizes[self._done.popitem(last=False)[0]]
        future.set_result(answer)


CAMPAIGNS = Lane(WORKERS, MOST_WAITING, niceness=2)
# Anyone who can reach the server may use these two.
CALCULATORS = Lane(1, MOST_WAITING_WITHOUT_A_LINK, niceness=7)
LAB = Lane(1, MOST_WAITING_WITHOUT_A_LINK, niceness=7)
begun, in_worker = CAMPAIGNS.begun, CAMPAIGNS.run
