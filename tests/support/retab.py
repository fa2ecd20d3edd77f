"""A stand-in for Retab's API, built from its documented behaviour."""

import base64
import json
import threading
from collections import Counter

from support.folders import pdf, result, split_folder, write

KEY = "sk-test-4f1c9a"


class Retab:
    """It answers every document with `split`. `scripts` holds what first happens to a file, call by call."""

    def __init__(self, split):
        self.split, self.scripts, self.url = split, {}, ""
        self.billed, self.requests, self.jobs, self.uploads = Counter(), [], {}, {}
        self.held = set()
        """Files whose jobs stay in progress."""
        self.polled, self._slots = set(), {}
        self.failing_polls = 0
        self._lock = threading.Lock()

    def __call__(self, request):
        with self._lock:
            self.requests.append(request)
            if request.path.startswith("/storage/"):
                self.uploads[request.path.removeprefix("/storage/")] = request.body
                return request.reply(200)
            if (given := request.headers.get("Authorization")) != f"Bearer {KEY}":
                return request.reply(401, {"detail": f"Unknown key {given}"})
            if request.command == "GET":
                return self._poll(request)
            body = json.loads(request.body)
            if request.path == "/v1/files/upload":
                return request.reply(200, self._slot(body["filename"]))
            if request.path.endswith("/complete"):
                name = self._slots[request.path.split("/")[-2]]
                return request.reply(200, {"filename": name, "url": f"retab:{name}"})
            return self._create(request, body)

    def pdf_of(self, body):
        url = body["document"]["url"]
        return base64.b64decode(url.partition(",")[2]) if url.startswith("data:") else self.uploads[url[6:]]

    def _slot(self, name):
        where = {
            "uploadUrl": f"{self.url}/storage/{name}",
            "uploadMethod": "PUT",
            "uploadHeaders": {"X-Signed": "1"},
        }
        self._slots[file := f"file_{len(self._slots) + 1}"] = name
        return where | {"fileId": file, "mimeData": {"filename": name, "url": "retab:not-ready"}}

    def _create(self, request, body):
        name = body["document"]["filename"]
        step = (self.scripts.get(name) or [None]).pop(0)
        if isinstance(step, int):
            detail = {"detail": {"code": "no", "message": "Not now"}}
            wait = 1 if name == "busy.pdf" else "soon"
            return request.reply(step, detail, {"Retry-After": wait, "x-request-id": "r7"})
        self.billed[name] += 1
        job = f"splt_{len(self.jobs)}"
        self.jobs[job] = body, step
        if step == "not json":
            return request.reply(200, b"<html>")
        if step and step.startswith("take, then "):
            return request.reply(int(step[-3:]), b"Gateway", {"Retry-After": 0})
        return (
            None if step == "hang up" else request.reply(201, {"id": job, "status": "pending", "output": []})
        )

    def _poll(self, request):
        if self.failing_polls:
            self.failing_polls -= 1
            return request.reply(502, b"Gateway")
        job = request.path.rpartition("/")[2]
        body, step = self.jobs[job]
        self.polled.add(name := body["document"]["filename"])
        if name in self.held:
            return request.reply(200, {"id": job, "status": "in_progress", "output": []})
        if step == "fail":
            return request.reply(
                200, {"id": job, "status": "failed", "output": [], "error": {"message": "Bad scan"}}
            )
        return request.reply(200, self.answer(job))

    def answer(self, job):
        """With a field and a spacing that only an untouched copy would keep."""
        body = result(self.split, id=job, status="completed", usage={"credits": 2.5}, novelty=1)
        return json.dumps(body, indent=3).encode()


def paid_folder(folder, retab, names):
    config = {"instructions": "Cut.", "models": {"org/big": {"model": "retab-large", "n_consensus": 3}}}
    split_folder(folder, dict.fromkeys(names, retab.split))
    return write(folder, {"benchmark_config.json": config, **{f"pdfs/{name}.pdf": pdf(3) for name in names}})
