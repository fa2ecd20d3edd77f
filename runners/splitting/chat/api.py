"""Chat completions through OpenAI's SDK, under the rules for paid requests in `runners/service.py`.

The SDK's own retries are off, because it repeats a request after a timeout or a server error.
"""

import itertools
import textwrap
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import httpx2
import openai
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from pagelens.runners import service
from pagelens.runners.run import CallError
from pagelens.runners.service import LostAnswerError, RefusedError, StoppedError
from pagelens.runners.splitting.chat.server import Server
from pagelens.scoring.notes import InputError
from pagelens.scoring.readers.splitting.vendors.response import dig

_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)
_MOVED = (301, 307, 308)  # other redirects may point to the result of a request that was taken
_NO_QUOTA = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_not_active",
    "organization_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
)
_REASON_LENGTH = 400


class ChatApi:
    """Safe to use from several threads. Setting `stop` ends every wait."""

    def __init__(self, server: Server, stop: threading.Event, timeout: float) -> None:
        server.check_key()
        self.server, self._stop = server, stop
        self._client = openai.OpenAI(
            base_url=server.url,
            api_key=server.key or "unused",  # the SDK wants one, and `_post` leaves it out
            max_retries=0,
            timeout=httpx2.Timeout(timeout, connect=service.CONNECT_SECONDS),
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,  # pages go only to the server that the user was told of
                # An idle connection that the server has closed would look like a lost answer.
                limits=httpx2.Limits(max_keepalive_connections=0),
            ),
        )

    def close(self) -> None:
        self._client.close()

    def complete(self, request: Mapping[str, Any]) -> tuple[Any, float]:
        """The answer's JSON, and the seconds that it took without the waits for a retry.

        Raises `RefusedError`, `LostAnswerError`, `StoppedError`, or an `InputError` that ends the run.
        """
        delay = 0.0
        for retries in itertools.count():
            if self._stop.wait(delay):
                break
            delay = service.BACKOFF_SECONDS * 2**retries
            try:
                return self._post(request)
            except openai.APIConnectionError as error:
                reason = f"There was no answer from {self.server.origin} ({type(error.__cause__).__name__})."
                if not isinstance(error.__cause__, _NEVER_SENT):
                    raise LostAnswerError(reason) from None
                if retries >= service.CONNECT_RETRIES:
                    raise RefusedError(reason) from None
            except openai.APIStatusError as error:
                if fault := self._ends_the_run(error):
                    self._stop.set()
                    raise InputError(fault) from None
                if error.status_code != 429 or retries >= service.RETRIES:
                    raise self._failure(error) from None
                with suppress(InvalidHeader):
                    delay = Retry().parse_retry_after(error.response.headers.get("retry-after", ""))
        raise StoppedError

    def _post(self, request: Mapping[str, Any]) -> tuple[Any, float]:
        started = time.monotonic()
        response = self._client.chat.completions.with_raw_response.create(
            model=request["model"],
            messages=request["messages"],
            extra_body={key: value for key, value in request.items() if key not in ("model", "messages")},
            extra_headers={} if self.server.key else {"Authorization": openai.omit},
        )
        try:
            return response.http_response.json(), time.monotonic() - started
        except ValueError:
            raise LostAnswerError("The server's answer is not JSON.") from None

    def _ends_the_run(self, error: openai.APIStatusError) -> str | None:
        """The fault, if it would fail every other request too."""
        origin, status = self.server.origin, error.status_code
        if status == 401:  # the server's own words may hold a part of the key
            wish = "refused the key in" if self.server.key else "wants a key in"
            return f"{origin} {wish} OPENAI_API_KEY (status 401)."
        if status == 402 or (status < 500 and (error.code in _NO_QUOTA or error.type in _NO_QUOTA)):
            return f"The account at {origin} has no quota left: {self._reason(error)}"
        if status == 403:
            return f"{origin} refused access: {self._reason(error)}"
        if status == 404:
            return (
                f"{origin} has no such model, or OPENAI_BASE_URL has the wrong path, which usually ends "
                f"in /v1: {self._reason(error)}"
            )
        if status in _MOVED:
            return f"{origin} redirects to another address (status {status}). Put that in OPENAI_BASE_URL."
        return None

    def _failure(self, error: openai.APIStatusError) -> CallError:
        if service.is_refusal(error.status_code):
            return RefusedError(self._reason(error), error.status_code)
        return LostAnswerError(self._reason(error))

    def _reason(self, error: openai.APIStatusError) -> str:
        said = dig(error.body, "message") or dig(error.body, "detail") or error.body or ""
        request = f" (request {error.request_id})" if error.request_id else ""
        reason = self.server.without_secrets(f"status {error.status_code}. {said}{request}")
        return textwrap.shorten(reason, _REASON_LENGTH)
