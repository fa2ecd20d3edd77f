"""One document through Retab, in such a way that it is paid for once.

A job runs in the background, and its id is written down as soon as it is known. A resumed run then asks for
that job instead of starting another.
"""

import time
from contextlib import suppress
from pathlib import Path

import requests

from pagelens.media.sources import pdf_source
from pagelens.runners.output import write_json
from pagelens.runners.run import CallError
from pagelens.runners.service import LostAnswerError, RefusedError, StoppedError
from pagelens.runners.splitting.calls import Call
from pagelens.runners.splitting.local import local_pdf
from pagelens.runners.splitting.retab.api import RetabApi
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.formats.files import read_json
from pagelens.scoring.readers.splitting.response_files import SavedFile
from pagelens.scoring.readers.splitting.vendors.response import dig
from pagelens.storage import write_atomic

_UNFINISHED = ("pending", "queued", "in_progress")


def accepted_job(call: Call) -> str | None:
    with suppress(InputError):
        return dig(read_json(call.job_record), "id")  # type: ignore[no-any-return]
    return None


def answer_was_lost(call: Call) -> bool:
    """Whether a request went out and no answer to it was seen, so that it may have been billed."""
    return call.job_record.exists() and not accepted_job(call)


def split_with_retab(call: Call, api: RetabApi, benchmark: Path) -> float | None:
    """Save the response unchanged. Returns the job's duration, or None if it was resumed."""
    try:
        response, seconds = _finished_job(call, api, benchmark)
    except (requests.JSONDecodeError, KeyError, AttributeError) as error:
        failure = LostAnswerError if answer_was_lost(call) else CallError
        raise failure("The server's answer is not in Retab's format.") from error
    write_atomic(call.result, response.content)
    call.job_record.unlink(missing_ok=True)
    saved = SavedFile.read(call.result)
    try:
        if saved.fault:
            raise saved.fault
        assert saved.response
        saved.response.segments()
    except InputError as error:
        raise CallError(api.without_key(error.note.message)) from error
    return seconds


def _finished_job(call: Call, api: RetabApi, benchmark: Path) -> tuple[requests.Response, float | None]:
    job = resumed = accepted_job(call)
    response = _polled(call, api, job) if job else _submitted(call, api, benchmark)
    started, waited = time.monotonic(), 0.0
    if response.json().get("status") not in _UNFINISHED:
        return response, None if resumed else response.elapsed.total_seconds()
    job = job or str(response.json()["id"])
    write_json(call.job_record, {"id": job})
    while response.json().get("status") in _UNFINISHED:
        if waited > api.patience:
            raise CallError(
                f"The job is unfinished after {api.patience:g} seconds. Resuming asks for it again."
            )
        api.service.wait(min(max(0.25, waited / 10), 10))
        response, waited = _polled(call, api, job), time.monotonic() - started
    return response, None if resumed else waited


def _submitted(call: Call, api: RetabApi, benchmark: Path) -> requests.Response:
    document = call.document
    request = {"model": call.model.name, "background": True, **call.model.options, **call.model.params}
    if (url := pdf_source(benchmark, document).url).startswith("https://"):
        request["document"] = {"filename": document.file_name, "url": url}
    else:
        request["document"] = api.document(local_pdf(benchmark, document), document.file_name, request)
    lost_before = answer_was_lost(call)
    write_json(call.job_record, {"id": None})
    try:
        return api.create_split(request)
    except (RefusedError, StoppedError, InputError):
        if not lost_before:
            call.job_record.unlink()
        raise


def _polled(call: Call, api: RetabApi, job: str) -> requests.Response:
    try:
        return api.get_split(job)
    except CallError as error:
        advice = f"Resuming asks for it again. To pay for a new one instead, delete {call.job_record}."
        raise CallError(f"The job {job} could not be fetched: {error} {advice}") from error
