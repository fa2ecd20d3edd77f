"""Retab's HTTP API. Its SDK is not used, since that drops the fields of a response that it does not know."""

import base64
import json
import os
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests

from pagelens.runners.service import RefusedError, Service
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.splitting.vendors.response import dig

REQUEST_BYTES = 32 * 2**20
_KEY_REFUSED = "Retab refused the key in RETAB_API_KEY"
_ENDS_THE_RUN = {401: _KEY_REFUSED, 402: "The Retab account has no credits left", 403: _KEY_REFUSED}


class RetabApi:
    """Safe to use from several threads. Setting `stop` ends every wait."""

    def __init__(self, stop: threading.Event, patience: float) -> None:
        self.patience = patience
        """The seconds to wait for a job."""
        self.service = Service(stop, lambda response: self.without_key(_reason(response)))
        base = os.environ.get("RETAB_API_BASE_URL", "").strip() or "https://api.retab.com"
        self._base = re.sub(r"/v\d+$", "", base.rstrip("/"))  # as in the SDK, the version may be given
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
            self.service.send(
                slot.get("uploadMethod") or "PUT",
                slot["uploadUrl"],
                paid=False,
                data=content,
                headers=slot.get("uploadHeaders"),
            )
        complete = f"files/upload/{quote(str(slot['fileId']), safe='')}/complete"
        stored = self._call("POST", complete, {}).json()
        return {"filename": stored.get("filename") or file_name, "url": stored["url"]}

    def create_split(self, request: Mapping[str, Any]) -> requests.Response:
        return self._call("POST", "splits", request, paid=True)

    def get_split(self, job: str) -> requests.Response:
        return self._call("GET", f"splits/{quote(job, safe='')}")

    def without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]")

    def _call(self, method: str, path: str, body: object = None, *, paid: bool = False) -> requests.Response:
        url = f"{self._base}/v1/{path}"
        try:
            # As `auth`, and not as a header, which a .netrc would replace.
            return self.service.send(method, url, paid=paid, json=body, auth=self._authorised)
        except RefusedError as error:
            if error.status not in _ENDS_THE_RUN:
                raise
            self.service.stop.set()
            raise InputError(f"{_ENDS_THE_RUN[error.status]}: {error}") from error

    def _authorised(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._key}"
        return request


def _reason(response: requests.Response) -> str:
    detail = None
    with suppress(ValueError):
        detail = dig(response.json(), "detail")
    request_id = response.headers.get("x-request-id")
    said = f" {dig(detail, 'message') or detail}" if detail else ""
    request = f" (request {request_id})" if request_id else ""
    return f"status {response.status_code}.{said}{request}"
