"""Finding the document that a name in a result means."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import PureWindowsPath

from pagelens.scoring.notes import InputError, examples
from pagelens.scoring.readers.splitting.drafts import document_name


class DocumentNames:
    """Matches a name to a document: by its id, or else by its file name in any letter case."""

    def __init__(self, file_names: Mapping[str, str]) -> None:
        self._file_names = file_names
        self._loose: dict[str, set[str]] = defaultdict(set)

    def fitting(self, name: str) -> set[str]:
        if (exact := document_name(name)) in self._file_names:
            return {exact}
        if not self._loose:
            for document, file_name in self._file_names.items():
                for spelling in filter(None, (document, file_name)):
                    self._loose[_loosely(spelling)].add(document)
        return set(self._loose.get(_loosely(name), ()))


def the_one(documents: set[str]) -> str:
    if not documents:
        raise InputError("It fits no document of the truth, and was left out.")
    if len(documents) > 1:
        raise InputError(f"It fits the documents {examples(sorted(documents))} alike, and was left out.")
    return next(iter(documents))


def _loosely(name: str) -> str:
    return document_name(PureWindowsPath(name).name).casefold()  # Windows paths take either slash
