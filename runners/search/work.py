"""A run of search models: a step for each model."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pagelens.runners.run import is_done, mark_done
from pagelens.runners.search.corpus import read_corpus
from pagelens.runners.search.models import FAMILIES, write_rankings
from pagelens.runners.work import (
    FEATURES,
    Console,
    Order,
    Step,
    Work,
    find_family,
    plan_models,
    refuse_options,
)
from pagelens.scoring.base.selection import narrowed
from pagelens.scoring.core.notes import counted, examples
from pagelens.scoring.core.run_record import Plan
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.readers.shapes import read_config


def is_search(benchmark: ImageBenchmark, order: Order) -> bool:
    """Whether a run searches with text. Pages that have classes can be given to image models too."""
    if benchmark.catalogue.query_titles and not benchmark.catalogue.classes:
        return True
    names = [model.name for model in order.earlier.plan.models.values()] if order.earlier else order.models
    stated = names or read_config(benchmark.folder).models.values()
    return any(family.has(str(name)) for family in FAMILIES for name in stated)


class SearchWork(Work):
    task, noun = "Models", "page"

    def __init__(self, benchmark: ImageBenchmark, order: Order, console: Console) -> None:
        refuse_options(
            "search models",
            document=order.documents,
            train_where=order.train_where,
            timeout=order.timeout,
            fine_tune=order.fine_tune,
            partition=order.partitions,
        )
        self.plan = order.plan(lambda: Plan(models=plan_models(FAMILIES, order), where=order.where))
        part = narrowed(benchmark, tuple(self.plan.where))
        self._console, self._searchers = console, {}
        for label, model in self.plan.models.items():
            family = find_family(FAMILIES, model.name)
            family.require_libraries(model)
            self._searchers[label] = family.load(model, console)
        with console.showing_progress():
            self._corpus = read_corpus(part)
        for remark in self._corpus.remarks():
            console.say(remark)

    def describe(self) -> None:
        queries = counted(self._corpus.query_count, "query", "queries")
        size = f"{queries} and {counted(len(self._corpus.texts), 'page')}"
        self._console.say(f"This would run {', '.join(self.plan.models)} on {size}, at no charge.")

    @contextmanager
    def steps(self, folder: Path) -> Iterator[list[Step]]:
        def search(label: str) -> None:
            fruitless = write_rankings(
                self._searchers[label], folder / label, self._corpus, folder / FEATURES
            )
            if len(fruitless) == self._corpus.query_count:
                self._console.say(f"{label}: no query matched a word of any page, so all score 0.")
            elif fruitless:
                self._console.say(
                    f"{label}: {len(fruitless):,} of {self._corpus.query_count:,} queries matched no word, "
                    f"so they have no results and score 0: {examples(fruitless)}."
                )
            mark_done(folder / label, self._corpus.version)

        pending = [label for label in self._searchers if not is_done(folder / label, self._corpus.version)]
        yield [Step(label, "the queries", partial(search, label)) for label in pending]
        if not self.left_out:
            shutil.rmtree(folder / FEATURES, ignore_errors=True)

    @property
    def left_out(self) -> dict[str, str]:
        return {self._corpus.catalogue.ids[page]: why for page, why in self._corpus.unreadable.items()}
