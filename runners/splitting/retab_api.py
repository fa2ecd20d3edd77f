"""Retab's HTTP API. Its SDK is not used, since that drops the fields of a response that it does not know."""

import base64
import json
import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader

from pagelens.runners.splitting.calls import CallError
from pagelens.scoring.notes import InputError
from pagelens.scoring.readers.splitting.vendors.response import dig

REQUEST_BYTES = 32 * 2**20
BACKOFF_SECONDS = 0.5
_RETRIES = 5
_TIMEOUTS = (20, 1900)  # a call that is not run in the background may take half an hour


class StoppedError(Exception):
    """The run was told to stop while this call waited."""


class RefusedError(CallError):
    """The server answered, and did not take the request."""


class RetabApi:
    """Safe to use from several threads. Setting `stop` ends every wait."""

    def __init__(self, stop: threading.Event) -> None:
        self.stop = stop
        self._base = (os.environ.get("RETAB_API_BASE_URL") or "https://api.retab.com").rstrip("/")
        self._key = os.environ.get("RETAB_API_KEY", "").strip()
        if not self._key:
            raise InputError("Set RETAB_API_KEY to your key. --dry-run needs none.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("RETAB_API_KEY has a line break or another character that no key has.")

    def document(self, pdf: Path, file_name: str, rest_of_request: Mapping[str, Any]) -> Any:
        """The request's reference to a local PDF: inline if it is small enough, otherwise uploaded."""
        size = pdf.stat().st_size
        if size * 4 / 3 + len(json.dumps([rest_of_request, file_name])) + 1024 <= REQUEST_BYTES:
            encoded = base64.b64encode(pdf.read_bytes()).decode()
            return {"filename": file_name, "url": f"data:application/pdf;base64,{encoded}"}
        about = {"filename": file_name, "size_bytes": size, "content_type": "application/pdf"}
        slot = self._call("POST", "files/upload", about).json()
        with pdf.open("rb") as content:  # the address is signed, and does not get the key
            self._send(
                slot.get("uploadMethod") or "PUT",
                slot["uploadUrl"],
                data=content,
                headers=slot.get("uploadHeaders"),
            )
        self._call("POST", f"files/upload/{quote(str(slot['fileId']), safe='')}/complete", {})
        return slot["mimeData"]

    def create_split(self, request: Mapping[str, Any]) -> requests.Response:
        return self._call("POST", "splits", request)

    def get_split(self, job: str) -> requests.Response:
        return self._call("GET", f"splits/{quote(job, safe='')}")

    def wait(self, seconds: float) -> None:
        if self.stop.wait(seconds):
            raise StoppedError

    def without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]")

    def _call(self, method: str, path: str, body: object = None) -> requests.Response:
        # As `auth`, and not as a header, which a .netrc would replace.
        return self._send(method, f"{self._base}/v1/{path}", json=body, auth=self._authorised)

    def _authorised(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _send(self, method: str, url: str, **request: Any) -> requests.Response:
        self.wait(0)
        with requests.Session() as session:
            session.mount(url, HTTPAdapter(max_retries=self._retries(method)))
            try:
                response = session.request(method, url, timeout=_TIMEOUTS, **request)
            except requests.RequestException as error:
                raise CallError(f"There was no answer from the server ({type(error).__name__}).") from error
        if response.ok:
            return response
        reason = self.without_key(_reason(response))
        if response.status_code in (401, 402, 403) and "auth" in request:
            self.stop.set()
            raise InputError(f"Retab refused the key in RETAB_API_KEY: {reason}")
        raise RefusedError(reason)

    def _retries(self, method: str) -> Retry:
        wait = self.wait

        class Stoppable(Retry):
            def sleep(self, response: BaseHTTPResponse | None = None) -> None:
                asked = None
                with suppress(InvalidHeader):
                    asked = self.get_retry_after(response) if response else None
                wait(BACKOFF_SECONDS * 2 ** (len(self.history) - 1) if asked is None else asked)

        # A POST whose answer was lost may have been billed, so it is not sent again.
        lost = 0 if method == "POST" else None
        return Stoppable(
            total=_RETRIES,
            connect=2,
            read=lost,
            other=lost,
            allowed_methods=None,
            status_forcelist=[429, *range(500, 600)],
            raise_on_status=False,
        )


def _reason(response: requests.Response) -> str:
    detail = None
    with suppress(ValueError):
        detail = dig(response.json(), "detail")
    request_id = response.headers.get("x-request-id")
    said = f" {dig(detail, 'message') or detail}" if detail else ""
    request = f" (request {request_id})" if request_id else ""
    return f"status {response.status_code}.{said}{request}"
