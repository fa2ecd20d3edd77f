"""What an error from a server means: whether it concerns one document, or would fail every request."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from pagelens.runners.splitting.chat.server import Server
from pagelens.scoring.readers.splitting.vendors.response import dig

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
class Fault:
    status: int
    error: Any
    """The server's error object, or its text."""

    @classmethod
    def in_response(cls, status: int, body: object) -> Self:
        first = dig(body, 0) or body  # Gemini puts its error in a list
        return cls(status, dig(first, "error") or first)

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
