"""The shape of `benchmark_config.json`. Every key is optional, and unknown keys are ignored."""

from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, FiniteFloat, field_validator, model_validator

CONFIG_FILE = "benchmark_config.json"

Money = Annotated[FiniteFloat, Field(ge=0)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {key: value for key, value in given.items() if value is not None}
        return {"name": given} if isinstance(given, str) else given


class Subdocument(_Section):
    """A type that a splitter is asked to find."""

    name: str = Field(validation_alias=AliasChoices("name", "type", "label"))
    description: str = ""
    allow_multiple_instances: bool = False


class Published(_Section):
    """Figures that someone else measured. They are drawn for reference, and never ranked."""

    name: str = Field(validation_alias=AliasChoices("name", "model", "approach"))
    source: str
    metrics: dict[str, FiniteFloat]
    marked: bool = True
    """Whether it is drawn across the chart, as well as listed."""


class Price(_Section):
    """What a model charges. The parts that are given are added up."""

    # A misspelt part would make the cost too low.
    model_config = ConfigDict(extra="forbid")

    page: Money | None = None
    query: Money | None = None
    """Where searches are ranked, it takes the place of the price for a page."""
    credit: Money | None = None
    million_input_tokens: Money | None = None
    million_output_tokens: Money | None = None
    million_cached_input_tokens: Money | None = None
    """Without it, cached tokens cost as much as other input tokens."""
    example: bool | None = None
    """Whether this price is made up. By default, the config's `example_prices` says so."""

    @model_validator(mode="after")
    def _has_a_part(self) -> Self:
        if not self.model_fields_set - {"example"}:
            raise ValueError(
                "Give a price for a page, a query, a credit, or a million input or output tokens"
            )
        return self


class Config(_Section):
    name: str = ""
    description: str = ""
    synthetic: bool = False
    instructions: str = ""
    models: dict[str, str | dict[str, Any]] = {}
    """By label: the vendor's model name, or `model` and further request options."""
    subdocuments: list[Subdocument] = Field(
        default=[], validation_alias=AliasChoices("subdocuments", "sub_documents", "taxonomy")
    )
    published: list[Published] = []
    names: dict[str, str] = {}
    """What to call a model, by `SET/MODEL`, the model's name or its run's name."""
    baseline: str = ""
    """The model that is in use today."""
    conclusion: str = ""
    """The team's own closing words for the briefing."""
    requirements: list[str] = []
    """Checks that a model must pass, such as `page_recall[W-2]>=1`."""
    group_by: str = ""
    """Items with one value of this attribute are resampled together."""
    prices: dict[str, Price] = {}
    """By `MODEL` or `SET/MODEL`."""
    review_cost: Money | None = None
    """What it costs for a person to check one item."""
    correction_cost: Money | None = None
    """What it costs to put one wrong answer right."""
    max_error: Annotated[FiniteFloat, Field(gt=0, lt=1)] | None = None
    """The share of accepted answers that may be wrong."""
    unit: Literal["image", "segment", "document"] | None = None
    """What is accepted or reviewed as a whole. Both costs above are for one of these."""
    currency: str = ""
    example_prices: bool = False
    """Whether the prices are made up. They are then called examples wherever they are shown."""

    def is_example(self, price: Price | None) -> bool:
        return price is not None and (self.example_prices if price.example is None else price.example)

    @field_validator("models", mode="before")
    @classmethod
    def _names_label_themselves(cls, given: Any) -> Any:
        if isinstance(given, list) and all(isinstance(name, str) for name in given):
            return {name: name for name in given}
        return given
