"""Giving up for a while on a host that answers nothing, so that its files do not each wait for a time-out."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from pagebeam.records.diagnostics import ExtractionError
from pagebeam.sources.failures import HostGivenUp, Unanswered, interrupted

T = TypeVar("T")

MIN_FAILURES = 3  # In a row, with no answer to any other request between them.
SILENT_SECONDS = 5.0  # Outlasts the default retries, which carry a request over a server's restart.
PAUSE_SECONDS = 30.0


class CircuitBreaker:
    """One host's state. Use it only on the event loop."""

    def __init__(self) -> None:
        self._failures = 0
        self._last_answer = -math.inf
        self._silent_since = math.inf
        self._next_trial: float | None = None  # Set while the host is given up.
        self._trial_start = -math.inf
        self._answered = asyncio.Event()
        self._waiting: set[asyncio.Timeout] = set()
        self._check: asyncio.Task[None] | None = None

    async def call(self, request: Callable[[], Awaitable[T]], ping: Callable[[], Awaitable[object]] | None = None) -> T:
        """The request's result, or HostGivenUp as soon as the host is given up.

        Both callables raise Unanswered if the host is silent. `ping` asks it for something else, which tells a dead
        host from one on which some files hang.
        """
        await self._admit()
        start = time.monotonic()
        try:
            async with asyncio.timeout(None) as abort:
                self._waiting.add(abort)
                try:
                    result = await request()
                finally:
                    self._waiting.remove(abort)
        except TimeoutError:
            raise _given_up() from None
        except Unanswered:
            if abort.when() is not None:  # It timed out just as the host was given up, and so tells nothing new.
                raise _given_up() from None
            self._failures += 1
            self._silent_since = min(self._silent_since, max(start, self._last_answer))
            is_silent = self._failures >= MIN_FAILURES and time.monotonic() - self._silent_since >= SILENT_SECONDS
            if is_silent and (self._check is None or self._check.done()):
                self._check = asyncio.create_task(self._give_up_if_dead(ping))
            raise
        except Exception:  # Any other error means that the host did answer.
            self._record_answer()
            raise
        self._record_answer()
        return result

    def _record_answer(self) -> None:
        self._failures, self._silent_since, self._next_trial = 0, math.inf, None
        self._last_answer = time.monotonic()
        self._answered.set()

    async def _admit(self) -> None:
        """After each pause one request is sent as a trial. The others wait briefly for its answer."""
        if self._next_trial is None:
            return
        now = time.monotonic()
        if now >= self._next_trial:
            self._trial_start, self._next_trial = now, now + PAUSE_SECONDS
            return
        with suppress(TimeoutError):
            await asyncio.wait_for(self._answered.wait(), self._trial_start + SILENT_SECONDS - now)
        if not self._answered.is_set():
            raise _given_up()

    async def _give_up_if_dead(self, ping: Callable[[], Awaitable[object]] | None) -> None:
        if ping:
            with suppress(Exception):
                await ping()
                self._record_answer()
        if self._failures >= MIN_FAILURES:
            self._next_trial = time.monotonic() + PAUSE_SECONDS
            self._answered.clear()
            for abort in self._waiting:
                if not abort.expired():
                    abort.reschedule(0)


def _given_up() -> ExtractionError:
    return interrupted("The host answered none of several requests, and is given up for a while", HostGivenUp)
