"""How a request to remote storage is timed, and how its failure is judged and tried again."""

import asyncio
import re
import socket
import ssl
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

import aiohttp
import tenacity

from pagebeam.records.diagnostics import Code, ExtractionError, UsageError
from pagebeam.records.options import Options
from pagebeam.sources.addresses import masked
from pagebeam.sources.failures import HostGivenUp, Transient, Unanswered, failure, from_os_error, interrupted

T = TypeVar("T")

_BACK_OFF = tenacity.wait_exponential(multiplier=0.25, max=30) + tenacity.wait_random(0, 0.1)


def retried(request: Callable[[], T], options: Options) -> T:
    tries = tenacity.stop_after_attempt(options.retries + 1)
    transient = tenacity.retry_if_exception_type(Transient) & tenacity.retry_if_not_exception_type(HostGivenUp)
    return tenacity.Retrying(stop=tries, wait=_BACK_OFF, retry=transient, reraise=True)(request)


async def timed(request: Callable[[], Awaitable[T]], seconds: float) -> T:
    """The request's result, or Unanswered. Its other errors pass as they are."""
    try:
        async with asyncio.timeout(seconds):
            return await request()
    except Exception as error:
        if isinstance(found := diagnosed(error), Unanswered):
            raise found from None
        raise


def diagnosed(error: Exception) -> ExtractionError:
    """The diagnostic for a network library's error, without the secrets of the URLs and headers that it quotes."""
    if isinstance(error, ExtractionError):
        return error
    if isinstance(error, UsageError):
        return failure(Code.SOURCE_UNREADABLE, str(error))
    if isinstance(error, FileNotFoundError | PermissionError | IsADirectoryError):
        return from_os_error(error)
    for cause in _causes(error):
        if isinstance(cause, socket.gaierror):
            kind = Unanswered if cause.errno == socket.EAI_AGAIN else ExtractionError
            return failure(Code.REMOTE_DNS_FAILED, f"The host's name was not resolved: {cause.strerror}", kind)
        if isinstance(cause, ssl.SSLError) and not isinstance(cause, ssl.SSLEOFError):
            return failure(Code.REMOTE_TLS_FAILED, f"No secure connection was made: {_described(cause)}")
    if isinstance(error, TimeoutError):
        return interrupted("The request timed out", Unanswered)
    if isinstance(error, TypeError) and (unknown := re.search(r"unexpected keyword argument ('\w+')", str(error))):
        return failure(Code.SOURCE_UNREADABLE, f"storage_options has no setting {unknown[1]}")
    if isinstance(error, ValueError | TypeError):
        return failure(Code.SOURCE_UNREADABLE, f"The address, or a setting for it, is wrong ({type(error).__name__})")
    silent = any(isinstance(cause, aiohttp.ClientConnectionError | TimeoutError) for cause in _causes(error))
    return interrupted(f"The request failed: {_described(error)}", Unanswered if silent else Transient)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _described(error: BaseException) -> str:
    text = re.sub(r"\w+://[^\s'\"]+", lambda url: masked(url[0]).partition("?")[0], str(error))
    return f"{type(error).__name__}: {text.partition(chr(10))[0]}"
