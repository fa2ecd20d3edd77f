"""Chat completions through OpenAI's SDK, under the rules for paid requests in `runners/service.py`.

The SDK's own retries are off, because it repeats a request after a timeout or a server error.
"""

import itertools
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
from pagelens.runners.service import LostAnswerError, RefusedError, StoppedError
from pagelens.runners.splitting.chat.faults import Fault
from pagelens.runners.splitting.chat.server import Server
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.splitting.vendors.response import dig

_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)


class ChatApi:
    """Safe to use from several threads. Setting `stop` ends every wait."""

    def __init__(self, server: Server, stop: threading.Event, timeout: float) -> None:
        server.check_key()
        self.server, self._stop = server, stop
        self._client = openai.OpenAI(
            base_url=server.base_url,
            default_query=server.query,
            default_headers=server.headers,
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
                fault = Fault.in_response(error.status_code, error.body)
                self._stop_if_general(fault, request)
                reason = fault.reason(self.server)
                if error.request_id:
                    reason += self.server.without_secrets(f" (request {error.request_id})")
                if not service.is_refusal(fault.status):
                    raise LostAnswerError(reason) from None
                if fault.status != 429 or retries >= service.RETRIES:
                    raise RefusedError(reason, fault.status) from None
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
            completion = response.http_response.json()
        except ValueError:
            raise LostAnswerError("The server's answer is not JSON.") from None
        # An error that states its tokens is returned like any other reply, so that they are counted.
        if (fault := Fault.in_completion(completion)) and not dig(completion, "usage"):
            self._stop_if_general(fault, request)
            raise LostAnswerError(fault.reason(self.server))
        return completion, time.monotonic() - started

    def _stop_if_general(self, fault: Fault, request: Mapping[str, Any]) -> None:
        if message := fault.ends_the_run(self.server, request):
            self._stop.set()
            raise InputError(message) from None
