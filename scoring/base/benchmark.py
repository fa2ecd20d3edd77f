"""What every kind of benchmark has: a folder, a config, and models in result sets.

`Benchmark` and `Scores` are the interface to a kind. Code elsewhere asks them, and does not test the kind.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np

from pagelens.scoring.base.corrections import NO_CORRECTIONS, Correction, Corrections
from pagelens.scoring.base.model_names import LIVE as LIVE
from pagelens.scoring.base.model_names import ModelId as ModelId
from pagelens.scoring.base.model_names import called, short_names
from pagelens.scoring.base.model_names import folder_name as folder_name
from pagelens.scoring.base.truth_progress import Progress
from pagelens.scoring.core.arrays import Ints, Mask
from pagelens.scoring.core.config import CONFIG_FILE, Config, Price
from pagelens.scoring.core.display import Displayed, Summary, note_lines
from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.core.readings import Record
from pagelens.scoring.core.run_record import Plan, single_runs
from pagelens.scoring.core.segments import Segment

Truth = tuple[Segment, ...] | str
"""A document's segments, or an image's label."""


Kind = Literal["splitting", "images"]

NO_RESULTS = "There are no results yet."
NO_TRUTH = "There is no truth yet, so nothing is scored."
FIRST_SET = "article_snapshot"
UNNAMED = ""
"""In a set that was not read: the name of the models that only its files' content can name."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Results:
    """What one model saved."""

    source: str
    """Its file or folder."""
    formats: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()


class Cost(NamedTuple):
    seconds: float | None = None
    credits: float | None = None


class Spend(NamedTuple):
    """All that is known of what one answer took."""

    seconds: float | None = None
    credits: float | None = None
    cost: float | None = None
    """In the config's currency."""
    input_tokens: float | None = None
    output_tokens: float | None = None
    cached_input_tokens: float | None = None
    """Those of the input tokens that the server had cached."""


UNKNOWN_SPEND = Spend()

SavedResults = TypeVar("SavedResults", bound=Results, covariant=True)
OneKind = TypeVar("OneKind", bound="Benchmark[Results]")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Benchmark(Displayed, Generic[SavedResults]):
    """A benchmark folder as it was read: the truth, and every model's results.

    A kind must give `item_names` and `content`. All else has a default.
    """

    kind: ClassVar[Kind]

    folder: Path
    config: Config
    results: Mapping[ModelId, SavedResults]
    notes: tuple[Note, ...] = ()
    """Notes about the folder and its truth. Those about a model are with its results."""
    left_out: tuple[str, ...] = ()
    """The items whose truth is invalid."""
    record: Record = field(default_factory=Record, repr=False)
    """How each file was read."""
    corrections: Corrections = field(default=NO_CORRECTIONS, repr=False)
    """The review's log. It has been applied to the truth."""
    corrected: tuple[str, ...] = ()
    """The items whose truth the log changes, gives or excludes."""
    unfit: frozenset[Correction] = frozenset()
    """The corrections that are not applied, since they no longer fit their item."""
    attributes: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    """By name: a value for each of `item_names`, which is empty where the item has none."""
    narrowed_to: str = ""
    """In a slice, what selects its items, as in "source is fax"."""
    runs: Mapping[str, Plan] = field(default_factory=dict, repr=False)
    """The record of each result set under `live/`, oldest first. It has no models where none was kept."""
    unread: tuple[ModelId, ...] = ()
    """The models of the sets that were left unread, because the app does not show them."""
    written: Mapping[str, object] = field(default_factory=dict, repr=False)
    """If `evaluate` made it: the files that hold its data, by their place in a benchmark folder."""

    @property
    def sliced_items(self) -> Ints:
        """The items that slices divide: the documents, or the test images and the queries."""
        return np.arange(len(self.item_names))

    def only(self, kept: Mask) -> Self:
        """The benchmark that scores only some of its items. A gallery stays whole."""
        raise InputError("This kind of benchmark cannot be sliced.", self.folder)

    def with_own_notes(self) -> Self:
        """A result of `only`, without the notes on the answers to the items that it left out."""
        return self

    def with_corrections(self, corrections: Corrections) -> Self:
        """The benchmark under another log, in place of its own. No file is read."""
        return self

    def as_stated(self, correction: Correction) -> Correction:
        """A correction of the truth as it is shown, ready for the log. One that does not fit raises."""
        raise InputError("This kind of benchmark cannot be corrected.", self.folder)

    def filed(self, item: str) -> Truth:
        """What the truth files say of an item, before corrections and the label map. Empty if nothing."""
        return ""

    def has_filed_truth(self, item: str) -> bool:
        """Only such an item can be corrected. Any other gets its first label."""
        return bool(self.filed(item))

    @property
    def correction_count(self) -> int:
        """How many items have another truth than in the truth files."""
        return sum(map(self.has_filed_truth, self.corrected))

    def pdf_places(self, item: str) -> list[str]:
        """Where an item's PDF is looked for, from the benchmark's folder."""
        return []

    @cached_property
    def original(self) -> Self:
        """The benchmark as its truth files state it, without the corrections."""
        return self.with_corrections(NO_CORRECTIONS) if self.corrections else self

    @property
    def adjustable_settings(self) -> tuple[str, ...]:
        """The names of the kind's own settings that can change a score of this benchmark."""
        return ()

    @abstractmethod
    def content(self, models: Sequence[ModelId]) -> Mapping[str, object]:
        """The truth and the models' answers, without the names of the files that they came from."""

    def anonymised(self, aliases: Mapping[ModelId, ModelId]) -> Self:
        """The same truth and answers, with numbered items and with the models under their aliases."""
        raise InputError("This kind of benchmark cannot be anonymised.", self.folder)

    @property
    @abstractmethod
    def item_names(self) -> Sequence[str]:
        """The names of the documents, or the ids of the images, in order."""

    def spending(
        self, model: ModelId, partition: str, items: Sequence[int] | None
    ) -> list[tuple[int, Spend]]:
        """The pages of some items, or of all that a model answered, and what the model took for each."""
        return [(1, UNKNOWN_SPEND) for _ in (self.sliced_items if items is None else items)]

    def price_name(self, model: ModelId) -> str | None:
        """The key of the config's prices that names a model. The one that names the fewest others wins."""
        if str(model) in self.config.prices:
            return str(model)
        fitting = {name: found for name in self.config.prices if model in (found := self.models_called(name))}
        return min(fitting, key=lambda name: len(fitting[name]), default=None)

    def price(self, model: ModelId) -> Price | None:
        name = self.price_name(model)
        return None if name is None else self.config.prices[name]

    def unknown_types(self, model: ModelId) -> list[str]:
        """The types of a model that a label map could rename to the truth's."""
        return []

    def repeats_truth(self, model: ModelId) -> bool:
        """Whether a model's answers are identical to the truth, as they are in a copy of it."""
        return False

    @property
    def has_types_to_map(self) -> bool:
        """Whether a drafted label map would have a new row."""
        return False

    @property
    def can_be_reviewed(self) -> bool:
        """Whether its truth is of a form that corrections can change."""
        return True

    @property
    def picture_files(self) -> list[str]:
        """Where the items' PDFs or pictures may lie, from the benchmark's folder."""
        return []

    @property
    def source_urls(self) -> list[str]:
        """Where the items' files can be downloaded."""
        return []

    def require(self, kind: type[OneKind], purpose: str) -> OneKind:
        """This benchmark, for work that only one kind supports. `purpose` names that work in the error."""
        if isinstance(self, kind):
            return self
        raise InputError(
            f"{purpose} is for {kind.kind}, and this is a benchmark of {self.kind}.", self.folder
        )

    @property
    def name(self) -> str:
        return self.config.name or self.folder.name

    @property
    def result_sets(self) -> list[str]:
        """The sets that hold a model, starting with the one that opens first."""
        return in_set_order({model.results for model in self.results}, self.runs)

    @cached_property
    def every_set(self) -> list[str]:
        """`result_sets` and the unread ones."""
        return in_set_order({model.results for model in (*self.results, *self.unread)}, self.runs)

    @cached_property
    def every_model(self) -> dict[ModelId, int]:
        """The place of each model, read or not. It does not depend on which sets were read."""
        places = {name: place for place, name in enumerate(self.every_set)}
        named = (model for model in (*self.results, *self.unread) if model.name != UNNAMED)
        ordered = sorted(named, key=lambda model: (places[model.results], model.name))
        return {model: place for place, model in enumerate(ordered)}

    def models(self, *result_sets: str) -> list[ModelId]:
        """The models of some sets, or of all but the single runs of a sweep."""
        known = self.result_sets
        if unknown := [name for name in result_sets if name not in known]:
            raise no_such_set(unknown[0], known, self.folder)
        single = single_runs(self.runs)
        wanted = dict.fromkeys(result_sets or (name for name in known if name not in single))
        places = {name: place for place, name in enumerate(wanted)}
        chosen = (model for model in self.results if model.results in places)
        return sorted(chosen, key=lambda model: (places[model.results], model.name))

    @cached_property
    def model_names(self) -> dict[ModelId, str]:
        return short_names(self.every_model, self.config.names)

    def label(self, model: ModelId) -> str:
        """A model's one name on screen. It does not depend on which models are chosen."""
        return self.model_names.get(model, model.name)

    def models_called(self, name: str) -> list[ModelId]:
        """The models, read or not, that a name can stand for."""
        return called(name, self.every_model, self.model_names)

    def find_model(self, name: str | ModelId) -> ModelId:
        """The model with a name: the one on screen, its own, its run's, `MODEL (RUN)` or `SET/MODEL`."""
        if isinstance(name, ModelId) and name in self.results:
            return name
        found = called(str(name), self.results, self.model_names)
        if len(found) == 1:
            return found[0]
        choices = examples([self.label(model) for model in found or self.models()], 20) or "none"
        if found:
            raise InputError(f"{quoted(name)} stands for several models. Name one of {choices}.", self.folder)
        raise InputError(f"There is no model {quoted(name)}. The folder has {choices}.", self.folder)

    @cached_property
    def baseline(self) -> ModelId | None:
        """The model that the config says is in use today. It may be in a set that was not read."""
        found = self.models_called(self.config.baseline)
        return found[0] if len(found) == 1 else None

    @cached_property
    def name_notes(self) -> list[Note]:
        """The config's `names` and `baseline` that fit no model."""
        if not self.results or any(model.name == UNNAMED for model in self.unread):
            return []
        said = [
            f"`names` has {quoted(name)}, but no model has that name."
            for name in self.config.names
            if not called(name, self.every_model, {})
        ]
        if self.config.baseline and not self.baseline:
            found = examples(self.models_called(self.config.baseline))
            fault = f"stands for several models. Name one of {found}" if found else "is no model's name"
            said.append(f"The baseline {quoted(self.config.baseline)} {fault}.")
        return [Note(CONFIG_FILE, message) for message in said]

    def sizes(self, scored: Ints | None = None) -> list[str]:
        """Phrases that count the benchmark, such as "12 documents", or only the `scored` documents."""
        return [counted(len(self.item_names), "item")]

    @cached_property
    def progress(self) -> Progress:
        """How many of the items have a truth, and how much of it is one model's output."""
        return Progress("item", len(self.sliced_items), len(self.sliced_items))

    def _summary(self) -> Summary:
        """What was read. Scores are computed only when asked for, so this scores nothing."""
        models, synthetic = self.models(), ["synthetic data"] if self.config.synthetic else []
        notes = [*self.notes, *(note for model in models for note in self.results[model].notes)]
        truth = self.progress.sentences if self.progress.reviewed else [NO_TRUTH]
        return Summary(
            f"{self.name}: {', '.join([*self.sizes(), *synthetic])}",
            [self.config.description, *truth, "" if models else NO_RESULTS],
            ["Model", "Result set", "Format"],
            [[self.label(m), m.results, ", ".join(self.results[m].formats) or "–"] for m in models],
            note_lines(notes, "score(benchmark)"),
            text_columns=3,
        )


def in_set_order(names: Iterable[str], runs: Mapping[str, Plan]) -> list[str]:
    """By name, except that `FIRST_SET` comes first, and that runs are in the order in which they began."""
    places = {name: place for place, name in enumerate(runs)}
    return sorted(
        names,
        key=lambda name: (name != FIRST_SET, f"{LIVE}/" if name in places else name, places.get(name, 0)),
    )


def no_such_set(name: str, known: Sequence[str], folder: Path) -> InputError:
    choices = examples(known, 20) or "none"
    return InputError(
        f"There is no result set {quoted(name)} with a model. The folder has {choices}.", folder
    )
