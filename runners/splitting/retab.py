"""Splitting with Retab's HTTP API. Its SDK is not used, since that drops the fields that it does not know.

A job runs in the background, and its id goes into the journal as soon as it is known.
"""

import base64
import json
import os
import re
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, ClassVar
from urllib.parse import quote

import requests

from pagelens.media.sources import pdf_source
from pagelens.runners.run import CallError
from pagelens.runners.service import Journal, LostAnswerError, Request, Service, api_key, bearer
from pagelens.runners.splitting.calls import Call, local_pdf
from pagelens.runners.splitting.family import Family, Splitter, Workplace
from pagelens.runners.work import Order
from pagelens.scoring.core.config import CONFIG_FILE
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.run_record import Model
from pagelens.scoring.readers.splitting.response_files import SavedFile
from pagelens.scoring.readers.splitting.vendors.response import dig
from pagelens.scoring.splitting.records import Document
from pagelens.storage import write_atomic

REQUEST_BYTES = 32 * 2**20
_UNFINISHED = ("pending", "queued", "in_progress")
_KEY_REFUSED = "Retab refused the key in RETAB_API_KEY"
_ENDS_THE_RUN = {401: _KEY_REFUSED, 402: "The Retab account has no credits left", 403: _KEY_REFUSED}


class Retab(Family):
    choices = "Retab's (such as retab-small)"
    parameters: ClassVar[Mapping[str, Any]] = {"n_consensus": int, "bust_cache": bool, "instructions": str}
    is_paid = True

    def plan(self, model: Model, order: Order) -> Model:
        if not model.options["subdocuments"]:
            raise InputError(
                f"Retab needs the types to look for. List them under `subdocuments` in {CONFIG_FILE}."
            )
        return super().plan(model, order)

    def open(self, model: Model, workplace: Workplace) -> AbstractContextManager[Splitter]:
        return nullcontext(_Api(workplace).split)

    def recipient(self, model: Model) -> str:
        return "Retab"


class _Api:
    """Safe to use from several threads."""

    def __init__(self, workplace: Workplace) -> None:
        self._service, self._workplace = Service(workplace.stop), workplace
        base = os.environ.get("RETAB_API_BASE_URL", "").strip() or "https://api.retab.com"
        self._base = re.sub(r"/v\d+$", "", base.rstrip("/"))  # as in the SDK, the version may be given
        self._key = api_key("RETAB_API_KEY")
        if not self._key:
            raise InputError("Set RETAB_API_KEY to your key. --dry-run needs none.")

    def split(self, call: Call) -> float | None:
        """Save the response unchanged. Returns the job's duration, or None if it was resumed."""
        journal = Journal(call.result)
        try:
            response, seconds = self._finished_job(call, journal)
        except (requests.JSONDecodeError, KeyError, AttributeError) as error:
            failure = LostAnswerError if journal.last_answer_was_lost else CallError
            raise failure("The server's answer is not in Retab's format.") from error
        write_atomic(call.result, response.content)
        journal.path.unlink(missing_ok=True)  # if the job has failed, resuming starts a new one
        saved = SavedFile.read(call.result)
        try:
            if saved.fault:
                raise saved.fault
            assert saved.response
            saved.response.segments()
        except InputError as error:
            raise CallError(self._without_key(error.note.message)) from error
        return seconds

    def _finished_job(self, call: Call, journal: Journal) -> tuple[requests.Response, float | None]:
        resumed, patience = journal.job, self._workplace.timeout
        response = self._polled(journal) if resumed else self._submitted(call, journal)
        started, waited = time.monotonic(), 0.0
        if response.json().get("status") not in _UNFINISHED:
            return response, None if resumed else response.elapsed.total_seconds()
        journal.requests[-1].job = resumed or str(response.json()["id"])
        journal.save()
        while response.json().get("status") in _UNFINISHED:
            if waited > patience:
                raise CallError(
                    f"The job is unfinished after {patience:g} seconds. Resuming asks for it again."
                )
            self._service.wait(min(max(0.25, waited / 10), 10))
            response, waited = self._polled(journal), time.monotonic() - started
        return response, None if resumed else waited

    def _submitted(self, call: Call, journal: Journal) -> requests.Response:
        request = {"model": call.model.name, "background": True, **call.model.options, **call.model.params}
        request["document"] = self._reference(call.document, request)
        with journal.sending(Request()):
            return self._call("POST", "splits", request, paid=True)

    def _polled(self, journal: Journal) -> requests.Response:
        try:
            return self._call("GET", f"splits/{quote(str(journal.job), safe='')}")
        except CallError as error:
            advice = f"Resuming asks for it again. To pay for a new one instead, delete {journal.path}."
            raise CallError(f"The job {journal.job} could not be fetched: {error} {advice}") from error

    def _reference(self, document: Document, rest_of_request: Mapping[str, Any]) -> dict[str, str]:
        """How the request gives the PDF: by its address, inline if it is small enough, or else uploaded."""
        folder, name = self._workplace.benchmark.folder, document.file_name
        if (url := pdf_source(folder, document).url).startswith("https://"):
            return {"filename": name, "url": url}
        content = local_pdf(folder, document).read_bytes()
        if len(content) * 4 / 3 + len(json.dumps([rest_of_request, name])) + 1024 <= REQUEST_BYTES:
            return {
                "filename": name,
                "url": f"data:application/pdf;base64,{base64.b64encode(content).decode()}",
            }
        about = {"filename": name, "size_bytes": len(content), "content_type": "application/pdf"}
        slot = self._call("POST", "files/upload", about).json()
        # The address is signed, and does not get the key.
        method, headers = slot.get("uploadMethod") or "PUT", slot.get("uploadHeaders")
        self._service.send(method, slot["uploadUrl"], self._reason, paid=False, data=content, headers=headers)
        stored = self._call("POST", f"files/upload/{quote(str(slot['fileId']), safe='')}/complete", {}).json()
        return {"filename": stored.get("filename") or name, "url": stored["url"]}

    def _call(self, method: str, path: str, body: object = None, *, paid: bool = False) -> requests.Response:
        url = f"{self._base}/v1/{path}"
        return self._service.send(method, url, self._explain, paid=paid, json=body, auth=bearer(self._key))

    def _explain(self, response: requests.Response) -> str:
        if cause := _ENDS_THE_RUN.get(response.status_code):
            raise InputError(f"{cause}: {self._reason(response)}")
        return self._reason(response)

    def _reason(self, response: requests.Response) -> str:
        detail = None
        with suppress(ValueError):
            detail = dig(response.json(), "detail")
        request_id = response.headers.get("x-request-id")
        said = f" {dig(detail, 'message') or detail}" if detail else ""
        request = f" (request {request_id})" if request_id else ""
        return self._without_key(f"status {response.status_code}.{said}{request}")

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]")
