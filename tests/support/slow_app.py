"""The app on a busy server: each run waits before its sidebar, and again before each section."""

import time

import streamlit as st

from pagelens import app as real
from pagelens.components import blocks
from pagelens.components.frame import sidebar
from pagelens.components.server.routes import lifespan, routes


def slowed(function, seconds):
    def slow(*arguments, **options):
        time.sleep(seconds)
        return function(*arguments, **options)

    slow.original = function = getattr(function, "original", function)
    return slow


sidebar.pick_scores = slowed(sidebar.pick_scores, 0.3)
blocks.section = slowed(blocks.section, 0.2)

app = st.App(real.main, routes=routes(), lifespan=lifespan)
