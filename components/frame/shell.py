"""What surrounds every page: the navigation, the sidebar, and the scene that the page draws."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pagelens.components import blocks, bridge
from pagelens.components.frame import sidebar
from pagelens.components.frame.model_picker import shown_sets, with_baseline
from pagelens.components.frame.progress import showing_progress
from pagelens.components.server.launch import launch
from pagelens.components.server.pictures import RoutedPictures
from pagelens.components.slices import narrowed_line, nothing_to_score
from pagelens.components.state import address, editing, url
from pagelens.components.state.benchmarks import Loaded, OpenFolder, Version
from pagelens.components.state.typed import exchanged
from pagelens.components.state.uploads import visible_folders
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.benchmark import Kind
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.own_code import CrashedCodeError
from pagelens.scoring.readers.result_sets import Shown
from pagelens.views.decision import terms
from pagelens.views.elements.markup import ASSETS, heading
from pagelens.views.scene import Scene

_WATCH_SECONDS = 2

BY_THE_PICKER, HELP = "by-the-picker", "help"
"""The groups that are no entry of the navigation, but a small link in a place of their own."""


@dataclass(frozen=True)
class Page:
    route: str
    title: str
    icon: str
    draw: Callable[..., None]
    """It takes the `Scene`, unless the page needs no benchmark."""
    kind: Kind | None = None
    """The kind of benchmark that it is for, if not for both."""
    needs: Callable[[Any], bool] = lambda benchmark: True
    """What a benchmark of that kind must have for the page to be offered."""
    needs_benchmark: bool = True
    more_sets: Callable[[], Iterable[str]] = tuple
    """The result sets that it shows besides those chosen in the sidebar."""
    options: Collection[str] | None = None
    """The scoring options that it has controls for, if not all."""
    picks_models: bool = True
    """Whether the sidebar chooses its models."""
    group: str = ""
    """Its entry in the navigation. The pages of one entry are views, with tabs to go between them."""

    def fits(self, benchmark: AnyBenchmark) -> bool:
        return self.kind in (None, benchmark.kind) and self.needs(benchmark)


def run(pages: Sequence[Page]) -> None:
    """The first page is the home page."""
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=260)
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
    # Streamlit's own menu would drop the selection from the URL, so it only routes.
    targets = {
        page: st.Page(
            lambda: None,
            title=f"{page.title} · pagelens",
            url_path=page.route or "overview",
            default=not page.route,
        )
        for page in pages
    }
    opened = st.navigation(list(targets.values()), position="hidden")
    url.read_widgets()
    bridge.receive()
    route = address.route(opened.url_path)
    page = next(page for page in pages if page.route == route)

    folders = visible_folders()
    if (name := st.session_state.get("switch_to")) in folders:
        page = page if _fits(page, folders[name]) and page.needs_benchmark else pages[0]
        leaving = url.choice("benchmark", list(folders), next(iter(folders)))
        address.request({"benchmark": [name]} | exchanged(terms.TYPED, leaving, name), route=page.route)
        del st.session_state["switch_to"]
    with st.sidebar:
        picker, menu = st.container(key=BY_THE_PICKER), st.container(key="navigation")
        bridge.begin(page.route)
    places = {BY_THE_PICKER: picker, "menu": menu, "views": st.container(key="views", horizontal=True)}

    # Choosing the benchmark may read it, so the signs of progress come first.
    with showing_progress(page.title, (page.route, url.text("benchmark"))):
        name = _benchmark_for(page, folders)
        with picker:
            sidebar.pick_benchmark(folders, name)
        selection = {key: values for key, values in url.current().items() if key in url.SELECTION}
        selection["benchmark"] = [name]
        loaded = _load(folders[name], shown_sets(page.more_sets()))
        choices, places[HELP] = st.sidebar.container(), st.sidebar.container(key=HELP)
        _navigation(targets, page, loaded, selection, places)
        if not page.needs_benchmark:
            page.draw()
        elif isinstance(loaded, InputError):
            blocks.heading("This benchmark cannot be opened")
            blocks.text("unusable", f"{loaded} It opens here as soon as that is corrected.", "warning")
        else:
            with _showing_faults():
                _draw(page, loaded, selection, folders[name], choices)
    with st.sidebar:
        bridge.end(page.route)


@contextmanager
def _showing_faults() -> Iterator[None]:
    """A user's metric runs only when a page asks for its score, so that is when it can fail."""
    try:
        yield
    except CrashedCodeError as error:
        blocks.show("fault", heading(str(error), "Correct its code, and start pagelens again."))
        st.code(error.traceback, language=None, wrap_lines=True)
    except InputError as error:
        blocks.show("fault", heading("This page cannot be shown", str(error)))


def _navigation(
    targets: Mapping[Page, st.Page],
    opened: Page,
    loaded: Loaded | InputError,
    selection: dict[str, list[str]],
    places: Mapping[str, DeltaGenerator],
) -> None:
    """Only the pages that apply to the benchmark. An entry with one of them takes that page's title."""
    offered = [
        page
        for page in targets
        if not page.needs_benchmark or (isinstance(loaded, Loaded) and page.fits(loaded.benchmark))
    ]
    for group, members in groupby(offered, lambda page: page.group):
        first, *others = views = list(members)
        places.get(group, places["menu"]).page_link(
            targets[opened if opened in views else first],
            label=group if others else first.title,
            icon=f":material/{first.icon}:",
            query_params=selection,
            width="content" if group in places else "stretch",
        )
        for view in views if others and opened in views else ():
            places["views"].page_link(targets[view], label=view.title, query_params=selection)


def _load(folder: OpenFolder, shown: Shown) -> Loaded | InputError:
    """The page is drawn again when the folder's files change."""
    with suppress(InputError):
        shown = with_baseline(shown, folder.load(shown).benchmark)
    version = folder.version(shown)
    with st.sidebar:
        _watch(folder, shown, version)
    try:
        return folder.load(shown)
    except InputError as error:
        return error


def _draw(
    page: Page, loaded: Loaded, selection: dict[str, list[str]], folder: OpenFolder, choices: DeltaGenerator
) -> None:
    try:
        with choices:
            scores = sidebar.pick_scores(loaded, page.options, picks_models=page.picks_models)
    except InputError as error:
        nothing_to_score(error, tuple(launch().settings.where))
        return
    if url.text("benchmark", selection["benchmark"][0]) != selection["benchmark"][0]:
        gone = (
            "The benchmark in this link is not open here, so this is another. "
            "An upload opens only in the browser that made it, until it is deleted."
        )
        blocks.text("other benchmark", gone, "warning")
    narrowed_line(scores, tuple(launch().settings.where))
    if not page.fits(loaded.benchmark):
        blocks.heading(page.title, "This page does not apply to this benchmark. Choose another on the left.")
        return
    partition = url.choice("partition", scores.partitions, "") or scores.first_partition
    pictures = RoutedPictures(scores.benchmark, confined=folder.private)
    editing.set_open_folder(folder, shown_sets())
    page.draw(Scene(scores, pictures, partition, selection, editing.is_editable(folder)))


def _benchmark_for(page: Page, folders: dict[str, OpenFolder]) -> str:
    """The one in the URL, unless the page is not for it: then the first that it is for."""
    asked = url.choice("benchmark", list(folders), next(iter(folders)))
    name = next((name for name in [asked, *folders] if _fits(page, folders[name])), asked)
    if name != asked and url.values("benchmark"):
        others: address.Parameters = {parameter: [] for parameter in url.current()}
        address.request(others | {"benchmark": [name]}, is_default=True)
    return name


def _fits(page: Page, folder: OpenFolder) -> bool:
    try:
        return page.kind is None or (
            page.kind == folder.kind and page.fits(folder.load(shown_sets()).benchmark)
        )
    except InputError:
        return True  # the page then says what is wrong with the folder


@st.fragment(run_every=_WATCH_SECONDS)
def _watch(folder: OpenFolder, shown: Shown, version: Version) -> None:
    if folder.version(shown) != version:
        st.rerun()
