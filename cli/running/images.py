"""A run of image models or of search models."""

import shutil

from pagelens.cli.running.session import Session, resume_command
from pagelens.cli.terminal import complain, say, showing_progress
from pagelens.runners.images.execute import training_work, write_results
from pagelens.runners.images.models import BACKBONE, has_networks, in_partitions, method, plan_images
from pagelens.runners.images.pages import Pages
from pagelens.runners.images.recipe import Recipe
from pagelens.runners.params import typed_params
from pagelens.runners.run import Run, is_done, mark_done
from pagelens.runners.search.corpus import read_corpus
from pagelens.runners.search.execute import write_rankings
from pagelens.runners.search.models import is_search, plan_search, searcher
from pagelens.scoring.base.selection import narrowed
from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.core.run_record import Plan
from pagelens.scoring.images.benchmark import ImageBenchmark

_FAILURES_SHOWN = 10


def run_on_images(benchmark: ImageBenchmark, session: Session) -> int:
    """Returns the number of images or pages that were left out."""
    session.refuse(
        "a benchmark of images",
        document=session.documents,
        train_where=session.train_where,
        timeout=session.timeout,
    )
    earlier, names = session.earlier, session.models
    searches = is_search(benchmark, [own.name for own in earlier.plan.models.values()] if earlier else names)

    if searches:
        session.refuse("search models", fine_tune=session.fine_tune, partition=session.partitions)

    def new_plan() -> Plan:
        if searches:
            plan = plan_search(benchmark, names)
        else:
            tuning = Recipe.params(session.params) if session.fine_tune else None
            plan = plan_images(benchmark, names, session.backbone or BACKBONE, tuning)
        if not session.fine_tune:
            for model in plan.models.values():
                typed_params(session.params, model.name, {})
        return plan.model_copy(update={"where": session.where, "partitions": session.partitions})

    plan = session.plan(new_plan)
    if earlier and not has_networks(plan, session.backbone, fine_tuned=session.fine_tune):
        raise InputError("A resumed run keeps its own networks. Leave out --fine-tune and --backbone.")
    part = narrowed(in_partitions(benchmark, plan.partitions), tuple(plan.where))
    return (_search if searches else _encode)(part, plan, session)


def _encode(benchmark: ImageBenchmark, plan: Plan, session: Session) -> int:
    pages = Pages(benchmark)
    methods = {label: method(model, pages) for label, model in plan.models.items()}
    if session.dry_run:
        size = counted(len(benchmark.catalogue), "image")
        if benchmark.narrowed_to:
            size = f"{counted(len(benchmark.sliced_items), 'test image')} and all training images"
        say(f"This would run {', '.join(plan.models)} on {size}, at no charge.")
    for sentence in training_work(methods.values(), pages):
        say(sentence)
    if session.dry_run:
        return 0
    with session.running(plan) as started:
        pages.work = started.folder / ".features"
        for label, chosen in methods.items():
            write_results(started.folder / label, chosen, pages)
        if not pages.unreadable:
            shutil.rmtree(pages.work, ignore_errors=True)
    if not benchmark.partitions:
        complain(
            "There are no predictions, since those need training images. `pagelens partition` makes some."
        )
    return _left_out(benchmark, pages.unreadable, "image", started)


def _search(benchmark: ImageBenchmark, plan: Plan, session: Session) -> int:
    searchers = {label: searcher(model) for label, model in plan.models.items()}
    with showing_progress():
        corpus = read_corpus(benchmark)
    for remark in corpus.remarks():
        say(remark)
    if session.dry_run:
        size = f"{counted(corpus.query_count, 'query', 'queries')} and {counted(len(corpus.texts), 'page')}"
        say(f"This would run {', '.join(plan.models)} on {size}, at no charge.")
        return 0
    with session.running(plan) as started:
        work = started.folder / ".features"
        for label, search in searchers.items():
            if not is_done(started.folder / label, corpus.version):
                write_rankings(started.folder / label, search, corpus, work)
                mark_done(started.folder / label, corpus.version)
        if not corpus.unreadable:
            shutil.rmtree(work, ignore_errors=True)
    return _left_out(benchmark, corpus.unreadable, "page", started)


def _left_out(benchmark: ImageBenchmark, reasons: dict[int, str], noun: str, started: Run) -> int:
    for image, why in list(reasons.items())[:_FAILURES_SHOWN]:
        complain(f"{benchmark.catalogue.ids[image]} was left out: {why}")
    if reasons:
        complain(f"{counted(len(reasons), noun)} failed. To retry: {resume_command(started)}")
    return len(reasons)
