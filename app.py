"""The app: `streamlit run app.py`, or `pagelens view`."""

from dataclasses import replace

import pandas  # noqa: F401 (imported at start-up, or the first visitor would wait for it)
import streamlit as st
from starlette.middleware import Middleware

from pagelens.components.frame import shell
from pagelens.components.server.launch import launch
from pagelens.components.server.routes import KnownHostsOnly, lifespan, routes
from pagelens.components.server.visitors import UploadCookie
from pagelens.pages import (
    briefing,
    classification,
    compare,
    decision,
    document,
    errors,
    history,
    metrics,
    open_files,
    overview,
    retrieval,
    review,
    similarity,
)

_GROUPS = {
    "Overview": (overview,),
    "Browse": (document, retrieval, classification, similarity),
    "Errors": (errors,),
    "Compare": (compare, history),
    "Decision": (decision,),
    "Briefing": (briefing,),
    "Review": (review,),
    shell.BY_THE_PICKER: (open_files,),
    shell.HELP: (metrics,),
}
PAGES = [replace(module.PAGE, group=group) for group, modules in _GROUPS.items() for module in modules]


def main() -> None:
    shell.run([page for page in PAGES if page.route != open_files.PAGE.route or not launch().read_only])


app = st.App(
    main,
    routes=routes(),
    middleware=[Middleware(KnownHostsOnly), Middleware(UploadCookie)],
    lifespan=lifespan,
)
