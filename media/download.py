"""PDFs that lie at a URL. Each is downloaded once, in the background, and only a whole PDF is kept."""

import functools
import os
import tempfile
import threading
import time
from pathlib import Path

from pagelens import storage
from pagelens.media.sources import PictureError
from pagelens.scoring.core import limits

HUGGING_FACE = "https://huggingface.co"
STALL_SECONDS = 20.0
MOST_SECONDS = 900.0
_RETRY_AFTER_SECONDS = 30.0
_MARK_WITHIN_BYTES = 2048


class Download:
    """The download of one URL. `received` and `size` give its progress."""

    def __init__(self, url: str, *, keep: bool) -> None:
        self.url = url
        self.received = 0
        self.size: int | None = None
        self.finished = threading.Event()
        self._ended_at = 0.0
        self._outcome: Path | str = "The download was interrupted."
        threading.Thread(target=self._run, args=(keep,), daemon=True).start()

    def path(self) -> Path:
        """The file, once it is there. It is named after its content."""
        self.finished.wait()
        if isinstance(self._outcome, str):
            raise PictureError(self._outcome)
        return self._outcome

    @property
    def worth_retrying(self) -> bool:
        failed = self.finished.is_set() and isinstance(self._outcome, str)
        return failed and time.monotonic() - self._ended_at > _RETRY_AFTER_SECONDS

    def _run(self, keep: bool) -> None:
        try:
            content = storage.cache().get("downloads", self.url)
            if content is None:
                content = self._fetch()
                if keep:
                    storage.cache().put("downloads", self.url, content)
            # The cache may be full or trimmed at any time, so renderers read a copy that is ours.
            path = Path(_scratch().name, f"{storage.digest(content)}.pdf")
            storage.write_atomic(path, content)
            self._outcome = path
        except PictureError as error:
            self._outcome = str(error)
        except OSError as error:
            self._outcome = f"The download could not be saved: {error.strerror}."
        finally:
            self._ended_at = time.monotonic()
            self.finished.set()

    def _fetch(self) -> bytes:
        import requests  # most benchmarks never need it

        chunks, deadline = [], time.monotonic() + MOST_SECONDS
        try:
            with requests.get(mirrored(self.url), stream=True, timeout=STALL_SECONDS) as response:
                if not response.ok:
                    raise PictureError(f"The download was refused with status {response.status_code}.")
                length = response.headers.get("Content-Length", "")
                self.size = int(length) if length.isdecimal() else None
                _check_size(self.size or 0)
                for chunk in response.iter_content(2**16):
                    chunks.append(chunk)
                    self.received += len(chunk)
                    _check_size(self.received)
                    if time.monotonic() > deadline:
                        raise PictureError(f"The download took more than {MOST_SECONDS / 60:.0f} minutes.")
        except (requests.RequestException, ValueError) as error:
            if isinstance(error, ValueError):
                raise PictureError("The PDF's URL is no valid http or https address.") from error
            if isinstance(error, requests.Timeout) or "timed out" in str(error):
                raise PictureError(f"The download stalled for {STALL_SECONDS:.0f} seconds.") from error
            broke_off = isinstance(error, requests.exceptions.ChunkedEncodingError)
            why = "The download broke off." if broke_off else "The PDF's server could not be reached."
            raise PictureError(why) from error
        return _whole_pdf(b"".join(chunks))


def mirrored(url: str) -> str:
    """The URL to fetch: `HF_ENDPOINT`, if it is set, replaces Hugging Face's address."""
    mirror = os.environ.get("HF_ENDPOINT", "").rstrip("/")
    return mirror + url.removeprefix(HUGGING_FACE) if mirror and url.startswith(f"{HUGGING_FACE}/") else url


def _check_size(size: int) -> None:
    if size > limits.PDF_BYTES:
        raise PictureError(limits.too_large("The PDF", size, limits.PDF_BYTES))


def _whole_pdf(content: bytes) -> bytes:
    if b"%PDF-" not in content[:_MARK_WITHIN_BYTES]:
        raise PictureError("The URL gave a web page or another file, not a PDF. It may need a login.")
    if b"%%EOF" not in content.rstrip(b"\0\r\n ")[-_MARK_WITHIN_BYTES:]:
        raise PictureError("The download broke off before the PDF's end.")
    return content


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="pagelens-", ignore_cleanup_errors=True)


_downloads: dict[str, Download] = {}
_lock = threading.Lock()


def download(url: str, *, keep: bool = True) -> Download:
    """The download of a URL, started if need be. `keep` leaves the PDF in the disk cache."""
    with _lock:
        _scratch()
        if url not in _downloads or _downloads[url].worth_retrying:
            _downloads[url] = Download(url, keep=keep)
        return _downloads[url]
