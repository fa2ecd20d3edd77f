"""A server that has OpenAI's chat completions, and what its errors mean.

Its address and credentials come from the environment, and never from a benchmark.
"""

import base64
import json
import os
import re
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

import requests

from pagelens.runners.service import LostAnswerError, Service, api_key, bearer, origin_of
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.splitting.vendors.response import dig

_OPENAI = "https://api.openai.com/v1"
_ROUTE = "/chat/completions"
_ACCOUNT_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_AZURE_VERSION = "api-version"  # Azure's versioned API takes the key in a header of its own
_REASON_LENGTH = 400
_BAD_ADDRESS = (
    "OPENAI_BASE_URL must be an address such as http://localhost:8080/v1, or be unset to use OpenAI. "
    "Special characters in a password must be percent-encoded."
)
_MOVED = (301, 307, 308)  # other redirects may point to the result of a request that was taken
_NO_QUOTA = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_not_active",
    "organization_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
}
# Servers share no codes for these causes, so their words are read as well.
_FLAGGED = re.compile(r"flagged|moderation|guardrail|content[ _](filter|policy)", re.IGNORECASE)
_UNFIT_PAGES = re.compile(r"context[ _](length|size|window|limit)|input[ _]tokens|\bimage", re.IGNORECASE)
_WRONG_SETUP = re.compile(
    r"unsupported_(parameter|value)|json_schema|structured output|api[ _-](key|version)"
    r"|model_not_found|(invalid|not a valid|unknown)[ _]model",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Server:
    url: str = field(repr=False)
    key: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> Self:
        url = os.environ.get("OPENAI_BASE_URL", _OPENAI).strip()
        try:
            parts = urlsplit(url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:  # its message may quote a password
            raise InputError(_BAD_ADDRESS) from None
        # After a "/" or "#" in a password, the user's name would be taken for the host.
        if not is_valid or url.count("@") != parts.netloc.count("@") or not url.isprintable():
            raise InputError(_BAD_ADDRESS)
        return cls(url, api_key("OPENAI_API_KEY"))

    @property
    def origin(self) -> str:
        """Only this part of the address is shown and recorded."""
        return origin_of(self.url)

    def check_key(self) -> None:
        if not self.key and self.url.startswith(_OPENAI):
            raise InputError(
                "Set OPENAI_API_KEY to your key, or OPENAI_BASE_URL to another server. "
                "--dry-run needs no key."
            )

    def complete(self, service: Service, request: Mapping[str, Any]) -> tuple[Any, float]:
        """The answer's JSON, and the seconds that it took without the waits for a retry."""
        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix(_ROUTE) + _ROUTE  # Azure's portal shows it with the route
        headers = {name: api_key(variable) for name, variable in _ACCOUNT_HEADERS.items()}
        if _AZURE_VERSION in dict(parse_qsl(parts.query)):
            headers["api-key"] = self.key
        login = unquote(parts.username or "").encode(), unquote(parts.password or "").encode()
        response = service.send(
            "POST",
            parts._replace(path=path).geturl(),
            lambda failed: self._explain(failed, request),
            paid=True,
            json=request,
            headers={name: value for name, value in headers.items() if value},
            auth=login if any(login) else bearer(self.key),
            allow_redirects=False,  # pages go only to the server that the user was told of
        )
        try:
            completion = json.loads(response.content)
        except ValueError:
            raise LostAnswerError("The server's answer is not JSON.") from None
        # An error that states its tokens is returned like any other reply, so that they are counted.
        if (fault := Fault.in_completion(completion)) and not dig(completion, "usage"):
            if message := fault.ends_the_run(self, request):
                service.stop.set()
                raise InputError(message)
            raise LostAnswerError(fault.reason(self))
        return completion, response.elapsed.total_seconds()

    def _explain(self, response: requests.Response, request: Mapping[str, Any]) -> str:
        fault = Fault.in_response(response)
        if message := fault.ends_the_run(self, request):
            raise InputError(message)
        request_id = response.headers.get("x-request-id")
        return fault.reason(self) + (self.without_secrets(f" (request {request_id})") if request_id else "")

    def shown(self, text: str) -> str:
        """The server's words as one short line without secrets."""
        return textwrap.shorten(self.without_secrets(text), _REASON_LENGTH)

    def without_secrets(self, text: str) -> str:
        """For words of the server, which may repeat what it was sent."""
        parts = urlsplit(self.url)
        written = [parts.username or "", parts.password or ""]
        login = [unquote(part) for part in written]
        values = [value for name, value in parse_qsl(parts.query) if name != _AZURE_VERSION]
        secrets = {self.key, *written, *login, *values}
        if any(login):
            secrets.add(base64.b64encode(":".join(login).encode()).decode())
        for secret in sorted(filter(None, secrets), key=len, reverse=True):
            # A placeholder key such as "x" must not blank out that letter in every word.
            text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "[hidden]", text)
        return text.encode(errors="replace").decode()  # a lone surrogate cannot be saved as UTF-8


@dataclass(frozen=True)
class Fault:
    """An error from a server. It may concern one document, or be one that every request would get."""

    status: int
    error: Any
    """The server's error object, or its text."""

    @classmethod
    def in_response(cls, response: requests.Response) -> Self:
        body = response.text
        with suppress(ValueError):
            body = response.json()
        first = dig(body, 0) or body  # Gemini puts its error in a list
        return cls(response.status_code, dig(first, "error") or first)

    @classmethod
    def in_completion(cls, completion: object) -> Self | None:
        """Once a model has begun, OpenRouter answers 200, and gives the true status as the error's code."""
        if not (error := dig(completion, "error") or dig(completion, "choices", 0, "error")):
            return None
        code = dig(error, "code")
        return cls(code if isinstance(code, int) else 200, error)

    def reason(self, server: Server) -> str:
        if self.status == 401:  # the server's own words may hold a part of the key
            return "status 401."
        return server.shown(f"status {self.status}. {self._words}")

    def ends_the_run(self, server: Server, request: Mapping[str, Any]) -> str | None:
        """The message, if every other request would fail too. An unknown fault fails only its document."""
        origin, status, reason = server.origin, self.status, self.reason(server)
        if status == 401:
            wish = "refused the key in" if server.key else "wants a key in"
            return f"{origin} {wish} OPENAI_API_KEY (status 401)."
        if status == 402 or (status < 500 and not _NO_QUOTA.isdisjoint(self._codes)):
            return f"The account at {origin} has no quota left: {reason}"
        if status == 403 and not self._is_flagged:
            return f"{origin} refused access: {reason}"
        if status == 404 and not self._mentions(_UNFIT_PAGES):  # OpenRouter's, if a model takes no images
            return (
                f"{origin} has no such model, or OPENAI_BASE_URL has the wrong path, which usually ends "
                f"in /v1: {reason}"
            )
        if status in _MOVED:
            return f"{origin} redirects to another address (status {status}). Put that in OPENAI_BASE_URL."
        if status in (400, 422) and self._blames_the_setup(request):
            return f"{origin} refused a setting that every request has, so the run was stopped: {reason}"
        return None

    @property
    def _words(self) -> str:
        """With OpenRouter, the words of the provider behind it are in `raw`."""
        said = dig(self.error, "message") or dig(self.error, "detail") or self.error or ""
        return f"{said} {dig(self.error, 'metadata', 'raw') or ''}".strip()

    @property
    def _codes(self) -> list[str]:
        return [str(dig(self.error, key)) for key in ("code", "type", "param")]

    @property
    def _is_flagged(self) -> bool:
        return bool(dig(self.error, "metadata", "reasons")) or self._mentions(_FLAGGED)

    def _mentions(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.search, [self._words, *self._codes]))

    def _blames_the_setup(self, request: Mapping[str, Any]) -> bool:
        if self._is_flagged or self._mentions(_UNFIT_PAGES):
            return False
        settings = "|".join(request.keys() - {"model", "messages"})
        names_a_setting = self._mentions(re.compile(rf"\b({settings})\b"))
        return names_a_setting or "model" in self._codes or self._mentions(_WRONG_SETUP)
