"""One HTTP request whose caller can stop waiting at any moment.

A socket timeout starts again with every byte and does not cover DNS, so it is no deadline. The request
runs in a thread of its own instead, and hands over the reply piece by piece.
"""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from urllib3 import BaseHTTPResponse

from gpufleet.connectors.kubernetes import errors

CHUNK_BYTES = 256 * 1024
CHUNKS_AHEAD = 16


def seconds_until(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0)


class Exchange:
    """Deadlines are `time.monotonic()` values. The caller must call `close`."""

    def __init__(self, server: str, send: Callable[[], BaseHTTPResponse], on_end: Callable[[], None]) -> None:
        self._server = server
        self._response: BaseHTTPResponse | None = None
        self._closed = False
        self._pieces: queue.Queue[bytes | Exception] = queue.Queue(CHUNKS_AHEAD)
        threading.Thread(
            target=self._run, args=(send, on_end), name="kubernetes-request", daemon=True
        ).start()

    def head(self, deadline: float) -> BaseHTTPResponse:
        """Wait for the status and headers. Call this first."""
        if self.read(deadline) is None or self._response is None:
            raise errors.timed_out(self._server)
        return self._response

    def read(self, deadline: float) -> bytes | None:
        """The next piece of the body: empty at its end, None once the deadline has passed."""
        seconds = seconds_until(deadline)
        try:
            piece = self._pieces.get(timeout=seconds) if seconds else None
        except queue.Empty:
            return None
        if isinstance(piece, Exception):
            raise errors.for_network_failure(piece, self._server) from None
        return piece

    def chunks(self, deadline: float, limit_bytes: int) -> Iterator[bytes]:
        size = 0
        while chunk := self.read(deadline):
            size += len(chunk)
            if size > limit_bytes:
                raise errors.BadReply(f"The reply is too big: the limit is {limit_bytes:,} bytes.")
            yield chunk
        if chunk is None:
            raise errors.timed_out(self._server)

    def close(self) -> None:
        self._closed = True
        # Wake the thread, whether it waits for the socket or for room in the queue.
        if self._response is not None:
            # urllib3 refuses once a finished connection is back in the pool, which is as it should be.
            with suppress(OSError, RuntimeError, ValueError):
                self._response.shutdown()
        with suppress(queue.Empty):
            while True:
                self._pieces.get_nowait()

    def _run(self, send: Callable[[], BaseHTTPResponse], on_end: Callable[[], None]) -> None:
        try:
            self._response = response = send()
            try:
                self._pieces.put(b"")  # Tells `head` that the headers are in.
                while not self._closed and (chunk := response.read1(CHUNK_BYTES)):
                    self._pieces.put(chunk)
            finally:
                response.close()
                response.release_conn()
            self._pieces.put(b"")
        except Exception as error:
            self._pieces.put(error)
        finally:
            on_end()
