"""A strip as one first writes it: `st.image` for each page. Takes a PDF, and `cached` or `plain`."""

import sys

import pymupdf
import streamlit as st


def render(path: str, number: int, width: int) -> bytes:
    with pymupdf.open(path) as pdf:
        page = pdf[number - 1]
        return page.get_pixmap(
            matrix=pymupdf.Matrix(width / page.rect.width, width / page.rect.width)
        ).tobytes()


path, mode = sys.argv[1:]
picture = st.cache_data(render) if mode == "cached" else render
with pymupdf.open(path) as document:
    page_count = document.page_count

with st.container(horizontal=True):
    for number in range(1, 9):
        if st.button(f"Page {number}"):
            st.session_state["page"] = number
with st.container(horizontal=True, height=260):
    for number in range(1, page_count + 1):
        st.image(picture(path, number, 160))
with st.container(key=f"enlarged-{(chosen := st.session_state.get('page', 1))}"):
    st.image(picture(path, chosen, 1200))
