"""The server's address and credentials. They come from the environment, and never from a benchmark."""

import base64
import os
import re
import textwrap
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, unquote, urlsplit

from pagelens.scoring.core.notes import InputError

_OPENAI = "https://api.openai.com/v1"
_AZURE_VERSION = "api-version"
_REASON_LENGTH = 400
_BAD_ADDRESS = (
    "OPENAI_BASE_URL must be an address such as http://localhost:8080/v1, or be unset to use OpenAI. "
    "Special characters in a password must be percent-encoded."
)


@dataclass(frozen=True)
class Server:
    origin: str
    """The scheme, host and port. Only this part of the address is shown and recorded."""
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
        origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"
        return cls(origin, url, os.environ.get("OPENAI_API_KEY", "").strip())

    @property
    def base_url(self) -> str:
        """The part of the address to which the SDK appends `/chat/completions`."""
        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")  # Azure's portal shows it with this
        return parts._replace(path=path, query="", fragment="").geturl()

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def headers(self) -> dict[str, str]:
        """Azure's versioned API takes the key in a header of its own."""
        return {"api-key": self.key} if self.key and _AZURE_VERSION in self.query else {}

    def check_key(self) -> None:
        if not self.key and self.url.startswith(_OPENAI):
            raise InputError(
                "Set OPENAI_API_KEY to your key, or OPENAI_BASE_URL to another server. "
                "--dry-run needs no key."
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError("OPENAI_API_KEY has a line break or another character that no key has.")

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
