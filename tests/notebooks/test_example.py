"""The example notebook runs in a real Jupyter kernel."""

import re

import nbformat
from nbclient import NotebookClient

from support.folders import ROOT
from support.waiting import PATIENCE


def test_its_cells_show_tables_and_pages(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    limits = dict.fromkeys(["timeout", "startup_timeout", "iopub_timeout"], PATIENCE)
    NotebookClient(notebook, **limits, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.output_type for output in outputs] == ["execute_result"] * 4
    _, scores, comparison, strip = (output.data["text/html"] for output in outputs)
    assert "<table" in scores and "Typed IoU F1" in scores
    said = re.search(r"page-numbers \w+ better than layout-change, with (\S+)% against (\S+)%", comparison)
    assert "<table" in comparison and float(said[1]) > float(said[2])
    assert all(f"{figure}%" in scores for figure in said.groups())
    assert "<iframe" in strip and "data:image/jpeg" in strip
