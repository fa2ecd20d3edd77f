"""What every view is drawn from: the scores, a way to get pictures, and a way to link."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar, cast
from urllib.parse import urlencode

from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import WHOLE

KindOfScores = TypeVar("KindOfScores", bound=AnyScores, covariant=True)
OtherScores = TypeVar("OtherScores", bound=AnyScores)


class Thumbnail(NamedTuple):
    small: str = ""
    large: str = ""
    why: str = ""
    """Why there is no picture."""


class Pictures(Protocol):
    """The app answers with routes, and the report with the pictures themselves."""

    def of_document(self, position: int, pages: range) -> dict[str, Any]:
        """`{"route": …}`, `{"inline": {page: …}}` or `{"why": …}`."""

    def of_image(self, image: int) -> Thumbnail: ...


class NoPictures:
    def __init__(self, why: str = "") -> None:
        self.why = why

    def of_document(self, position: int, pages: range) -> dict[str, Any]:
        return {"why": self.why}

    def of_image(self, image: int) -> Thumbnail:
        return Thumbnail(why=self.why)


@dataclass(frozen=True)
class Scene(Generic[KindOfScores]):
    scores: KindOfScores
    pictures: Pictures
    partition: str = WHOLE
    selection: Mapping[str, list[str]] | None = None
    """The URL's parameters that every link keeps. None where there is no app to link to."""
    editable: bool = False
    """Whether the reader can correct the truth."""

    def of(self, scores: OtherScores) -> "Scene[OtherScores]":
        """The same scene with other scores, or with these once their kind is known."""
        return Scene(scores, self.pictures, self.partition, self.selection, self.editable)

    def with_models(self, *models: ModelId) -> Self:
        """The scene of just these models. Its links add them to the selection, where that lacks one."""
        selection = self.selection
        if selection is not None and not set(models) <= set(self.scores.models):
            shown = dict.fromkeys([*self.scores.models, *models])
            selection = {**selection, "models": [str(model) for model in shown]}
            # Other models may have another leader, whose median partition would open.
            selection |= {"partition": [self.partition]} if len(self.scores.partitions) > 1 else {}
        return replace(self, scores=cast(KindOfScores, self.scores.of_models(models)), selection=selection)

    def link(self, page: str, /, **parameters: object) -> str:
        """To a page of the app, or with `page#section` to a section of one."""
        if self.selection is None:
            return ""
        query = {**self.selection, **{name: value for name, value in parameters.items() if value is not None}}
        route, mark, section = page.partition("#")
        return f"./{route}?{urlencode(query, doseq=True)}{mark}{section}"

    def review_link(self, **item: object) -> str:
        """To where an item's truth is corrected. It is empty where the reader cannot do that."""
        return self.link("review", **item) if self.editable else ""
