"""Requests to a web service that charges for some of them, and the journal of those.

A paid request is sent again only after proof that it was not taken: no connection was made, or the answer was
429. A server error is no such proof, because a gateway answers 502, 503 or 504 while the service behind it
does the work. A free request is also sent again after a server error or a lost answer.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from ssl import SSLCertVerificationError
from typing import Any
from urllib.parse import urlsplit

import requests
from pydantic import BaseModel, model_validator
from urllib3 import Retry
from urllib3.exceptions import ConnectTimeoutError, InvalidHeader, MaxRetryError, ProxyError, SSLError

from pagelens.runners.run import CallError
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.formats.files import read_json
from pagelens.scoring.readers.shapes import validated
from pagelens.storage import write_atomic

BACKOFF_SECONDS = 0.5
JOURNAL_FOLDERS = (".requests", ".jobs")  # earlier versions kept Retab's jobs in the second
_RETRIES, _CONNECT_RETRIES = 5, 2
_CONNECT_SECONDS, _ANSWER_SECONDS = 20, 1900  # a model may take half an hour to answer
_TIMED_OUT = (408, 499)  # some gateways answer so when they stop waiting for the service


class StoppedError(Exception):
    """The run was told to stop while this call waited. Nothing was billed."""


class RefusedError(CallError):
    """The request failed, and nothing was billed."""


class LostAnswerError(CallError):
    """A paid request may have been taken, and its answer is not known."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason.rstrip('.')}. It may have been billed, so it was not sent again.")


class Service:
    """Safe to use from several threads. Setting `stop` ends every wait."""

    def __init__(self, stop: threading.Event, timeout: float = _ANSWER_SECONDS) -> None:
        self.stop, self._timeouts = stop, (_CONNECT_SECONDS, timeout)

    def wait(self, seconds: float) -> None:
        if self.stop.wait(seconds):
            raise StoppedError

    def send(
        self,
        method: str,
        url: str,
        explain: Callable[[requests.Response], str],
        *,
        paid: bool,
        **request: Any,
    ) -> requests.Response:
        """Return a successful response, or raise `RefusedError`, `LostAnswerError` or `StoppedError`.

        `explain` puts a failed response into words, without the API key. If every other request would fail
        too, it raises `InputError`, which ends the run.
        """
        delay, retries = 0.0, 0
        while True:
            self.wait(delay)
            delay, started = BACKOFF_SECONDS * 2**retries, time.monotonic()
            try:
                # No connection is kept, since one that the server closed would look like a lost answer.
                response = requests.request(method, url, timeout=self._timeouts, **request)
            except requests.RequestException as error:
                reason = f"There was no answer from {origin_of(url)} ({type(error).__name__})."
                was_sent = not _was_never_sent(error, method)
                if paid and was_sent:
                    raise LostAnswerError(reason) from None
                if retries >= (_RETRIES if was_sent else _CONNECT_RETRIES):
                    raise RefusedError(reason) from None
            else:
                if response.status_code < 300:
                    response.elapsed = timedelta(seconds=time.monotonic() - started)  # with the body's time
                    return response
                try:
                    reason = explain(response)
                except InputError:
                    self.stop.set()
                    raise
                if paid and not _was_turned_down(response, method):
                    raise LostAnswerError(reason)
                if retries >= _RETRIES or not (response.status_code == 429 or response.status_code >= 500):
                    raise RefusedError(reason)
                with suppress(InvalidHeader):
                    delay = Retry().parse_retry_after(response.headers.get("retry-after", ""))
            retries += 1


class Request(BaseModel):
    """A paid request. With neither a job nor a reply, it is on its way, or its answer was lost."""

    first_page: int = 1
    digest: str = ""
    """Of the whole request, so that a reply is never used for a PDF that has changed."""
    job: str | None = None
    """The id under which the service works on it. A resumed run asks for that job, and starts no other."""
    reply: dict[str, Any] | None = None


class _Saved(BaseModel):
    requests: list[Request]

    @model_validator(mode="before")
    @classmethod
    def _from_job_record(cls, saved: Any) -> Any:
        """Earlier versions kept only the id of a Retab job."""
        return {"requests": [{"job": saved["id"]}]} if isinstance(saved, dict) and "id" in saved else saved


class Journal:
    """The paid requests for one result file, which let a resumed run pay only for what is left."""

    def __init__(self, result: Path) -> None:
        places = [result.parent / folder / result.name for folder in JOURNAL_FOLDERS]
        self.path = next(filter(Path.exists, places), places[0])
        self.requests = (
            validated(_Saved, read_json(self.path), self.path).requests if self.path.exists() else []
        )

    @property
    def job(self) -> str | None:
        return self.requests[-1].job if self.requests else None

    @property
    def last_answer_was_lost(self) -> bool:
        return bool(self.requests) and not self.job and self.requests[-1].reply is None

    @contextmanager
    def sending(self, request: Request) -> Iterator[None]:
        """Write a request down before it is sent, so that even after a crash a lost answer is known."""
        self.requests.append(request)
        self.save()
        try:
            yield
        except (RefusedError, StoppedError, InputError):
            self.requests.pop()
            self.save()
            raise

    def save(self) -> None:
        write_atomic(self.path, _Saved(requests=self.requests).model_dump_json(indent=1))


def api_key(variable: str) -> str:
    """The key in an environment variable. It is empty if none is set."""
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} has a line break or another character that no key has.")
    return key


def bearer(key: str) -> Callable[[requests.PreparedRequest], requests.PreparedRequest]:
    """For a request's `auth`. A .netrc would replace a plain header."""

    def authorised(request: requests.PreparedRequest) -> requests.PreparedRequest:
        if key:
            request.headers["Authorization"] = f"Bearer {key}"
        return request

    return authorised


def origin_of(url: str) -> str:
    """The scheme, host and port. The rest of an address may hold secrets."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"


def _was_turned_down(response: requests.Response, method: str) -> bool:
    # A redirect that changes the method points to the result of a request that was taken.
    status = response.status_code
    return 400 <= status < 500 and status not in _TIMED_OUT and response.request.method == method


def _was_never_sent(error: requests.RequestException, method: str) -> bool:
    cause = error.args[0] if error.args else None
    reason = cause.reason if isinstance(cause, MaxRetryError) else None
    reason = reason.original_error if isinstance(reason, ProxyError) else reason
    # urllib3 counts a refused connection and an unknown host as kinds of `ConnectTimeoutError`.
    is_untrusted = isinstance(reason, SSLError) and isinstance(reason.args[0], SSLCertVerificationError)
    never_connected = is_untrusted or isinstance(reason, ConnectTimeoutError)
    return never_connected and getattr(error.request, "method", None) == method
