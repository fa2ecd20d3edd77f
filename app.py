"""The app: `streamlit run app.py`, or `pagelens view`."""

import pandas  # noqa: F401 (imported at start-up, or the first visitor would wait for it)
import streamlit as st
from starlette.middleware import Middleware

from pagelens.components import shell
from pagelens.components.state.routes import KnownHostsOnly, lifespan, routes
from pagelens.pages import classification, document, overview, retrieval


def main() -> None:
    shell.run([page.PAGE for page in (overview, document, retrieval, classification)])


app = st.App(main, routes=routes(), middleware=[Middleware(KnownHostsOnly)], lifespan=lifespan)
