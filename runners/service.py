"""Requests to a web service that charges for some of them.

A paid request is sent again only after proof that it was not taken: no connection was made, or the answer was
429. A server error is no such proof, because a gateway answers 502, 503 or 504 while the service behind it
does the work. A free request is also sent again after a server error or a lost answer.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import ConnectTimeoutError, InvalidHeader, MaxRetryError, ProxyError

from pagelens.runners.run import CallError

BACKOFF_SECONDS = 0.5
RETRIES, CONNECT_RETRIES, CONNECT_SECONDS = 5, 2, 20
_TIMEOUTS = (CONNECT_SECONDS, 1900)  # a model may take half an hour to answer
_TIMED_OUT = (408, 499)  # some gateways answer so when they stop waiting for the service


class StoppedError(Exception):
    """The run was told to stop while this call waited. Nothing was billed."""


class RefusedError(CallError):
    """The request failed, and nothing was billed. `status` is None if there was no answer."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class LostAnswerError(CallError):
    """A paid request may have been taken, and its answer is not known."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason.rstrip('.')}. It may have been billed, so it was not sent again.")


class Service:
    """Safe to use from several threads. Setting `stop` ends every wait.

    `explain` puts a failed response into words, without the API key.
    """

    def __init__(self, stop: threading.Event, explain: Callable[[requests.Response], str]) -> None:
        self.stop, self._explain = stop, explain

    def wait(self, seconds: float) -> None:
        if self.stop.wait(seconds):
            raise StoppedError

    def send(self, method: str, url: str, *, paid: bool, **request: Any) -> requests.Response:
        """Return a successful response, or raise `RefusedError`, `LostAnswerError` or `StoppedError`."""
        self.wait(0)
        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=self._retries(paid)))
            try:
                response = session.request(method, url, timeout=_TIMEOUTS, **request)
            except requests.RequestException as error:
                reason = f"There was no answer from the server ({type(error).__name__})."
                if paid and not _was_never_sent(error, method):
                    raise LostAnswerError(reason) from error
                raise RefusedError(reason) from error
        if response.ok:
            return response
        if paid and not _was_turned_down(response, method):
            raise LostAnswerError(self._explain(response))
        raise RefusedError(self._explain(response), response.status_code)

    def _retries(self, paid: bool) -> Retry:
        wait = self.wait

        class Stoppable(Retry):
            def sleep(self, response: BaseHTTPResponse | None = None) -> None:
                asked = None
                with suppress(InvalidHeader):
                    asked = self.get_retry_after(response) if response else None
                wait(BACKOFF_SECONDS * 2 ** (len(self.history) - 1) if asked is None else asked)

        return Stoppable(
            total=RETRIES,
            connect=CONNECT_RETRIES,
            read=0 if paid else None,
            other=0 if paid else None,
            allowed_methods=None,
            status_forcelist=[429] if paid else [429, *range(500, 600)],
            respect_retry_after_header=False,  # with it, urllib3 would repeat a 503 that has the header
            raise_on_status=False,
        )


def is_refusal(status: int) -> bool:
    """Whether a status proves that the request was not taken."""
    return 400 <= status < 500 and status not in _TIMED_OUT


def _was_turned_down(response: requests.Response, method: str) -> bool:
    # A redirect that changes the method points to the result of a request that was taken.
    return is_refusal(response.status_code) and response.request.method == method


def _was_never_sent(error: requests.RequestException, method: str) -> bool:
    cause = error.args[0] if error.args else None
    reason = cause.reason if isinstance(cause, MaxRetryError) else None
    reason = reason.original_error if isinstance(reason, ProxyError) else reason
    # urllib3 counts a refused connection and an unknown host as kinds of `ConnectTimeoutError`.
    return isinstance(reason, ConnectTimeoutError) and getattr(error.request, "method", None) == method
