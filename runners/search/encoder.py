"""Hugging Face text encoders, with the pooling, prompts and similarity that each one was saved with."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pagelens import storage
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.progress import advance

_MOST_TOKENS = 512
_PAGES_AT_A_TIME, _QUERIES_AT_A_TIME = 64, 64


class TextEncoder:
    def __init__(self, name: str, query_prefix: str | None = None, passage_prefix: str | None = None) -> None:
        """A prefix that is not given is the prompt that the model was saved with, if any."""
        import sentence_transformers
        import transformers

        transformers.logging.set_verbosity_error()  # it warns of pages that are longer than one chunk
        transformers.logging.disable_progress_bar()
        self.name = name
        try:
            self.model = sentence_transformers.SentenceTransformer(name, trust_remote_code=False)
            saved = self.model.prompts
            # Left to itself, the library takes an empty "document" prompt before a saved "passage" one.
            for_pages = saved.get("document") or saved.get("passage") or saved.get("corpus") or ""
            self.query_prefix = saved.get("query") or "" if query_prefix is None else query_prefix
            self.passage_prefix = for_pages if passage_prefix is None else passage_prefix
            self._chunk_length = self._room_for_text()
            self.model.encode_query(["page"], show_progress_bar=False)  # so that an unfit model fails at once
        except Exception as error:  # anything from the hub's HTTP errors to a missing library
            reason = str(error).strip().partition("\n")[0]
            raise InputError(f"The text encoder {quoted(name)} cannot be run: {reason}") from error

    def scores(self, queries: Sequence[str], pages: Sequence[str], work: Path) -> Iterator[Floats]:
        """For each query, every page's score: that of its best chunk, or minus infinity without text.

        The pages' vectors are kept in `work`, for a run that is resumed.
        """
        worded = [page for page, text in enumerate(pages) if text]
        if not worded:
            yield from (np.full(len(pages), -np.inf) for _ in queries)
            return
        vectors, counts = self._page_vectors([pages[page] for page in worded], work)
        for start in range(0, len(queries), _QUERIES_AT_A_TIME):
            batch = list(queries[start : start + _QUERIES_AT_A_TIME])
            asked = self.model.encode_query(batch, prompt=self.query_prefix, show_progress_bar=False)
            by_chunk = self.model.similarity(asked, vectors).numpy()
            by_page = np.full((len(batch), len(pages)), -np.inf)
            by_page[:, worded] = np.maximum.reduceat(by_chunk, np.cumsum(counts) - counts, axis=1)
            yield from by_page

    def chunks(self, text: str) -> list[str]:
        """Pieces of a text that the model reads whole. Neighbours overlap by an eighth."""
        spans = self._token_spans(text)
        length, overlap = self._chunk_length, self._chunk_length // 8
        starts = range(0, max(len(spans) - overlap, 1), length - overlap)
        windows = [spans[start : start + length] for start in starts]
        return [text[window[0][0] : window[-1][1]] if window else text for window in windows]

    def _page_vectors(self, pages: Sequence[str], work: Path) -> tuple[Any, Any]:
        """The vectors of all chunks, and how many chunks each page has."""
        vectors, counts = [], []
        for start in range(0, len(pages), _PAGES_AT_A_TIME):
            batch = pages[start : start + _PAGES_AT_A_TIME]
            path = work / f"{storage.digest(self.name, self.passage_prefix, ascii(batch))}.npz"
            if not path.exists():
                chunks = [self.chunks(text) for text in batch]
                every = [chunk for own in chunks for chunk in own]
                encoded = self.model.encode_document(
                    every, prompt=self.passage_prefix, show_progress_bar=False
                )
                with storage.atomic_file(path) as file:
                    np.savez(file, vectors=encoded, counts=[len(own) for own in chunks])
            with np.load(path) as saved:
                vectors.append(saved["vectors"])
                counts.append(saved["counts"])
            if len(pages) > _PAGES_AT_A_TIME:  # the count of queries is enough for a short document
                advance("Encoding pages", start + len(batch), len(pages))
        return np.concatenate(vectors), np.concatenate(counts)

    def _room_for_text(self) -> int:
        taken = len(self._token_spans(self.passage_prefix)) + self.model.tokenizer.num_special_tokens_to_add()
        return max(int(min(self.model.max_seq_length or _MOST_TOKENS, _MOST_TOKENS) - taken), 1)

    def _token_spans(self, text: str) -> list[tuple[int, int]]:
        tokens = self.model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        return list(tokens["offset_mapping"])
