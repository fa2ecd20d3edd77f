"""Folders with one input past a limit. Large files are sparse, or only claim their size."""

import io
import os
import sys

from numpy.lib import format as npy

from pagelens.scoring.core import limits

from support.folders import npz, result, table, truth, write, zipped

CAPPED = (
    sys.executable,
    "-c",
    "import os, resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31));"
    "os.execv(sys.argv[1], sys.argv[1:])",
)
"""Runs the command that follows it with 2 GB of address space."""

_SPLIT = [("a", 1, 2)]
_PACKETS = {"inputs/d.json": truth(_SPLIT), "results/s/good/d.json": result(_SPLIT)}
_IMAGES = {"labels.csv": "id,label\n1,x\n2,x\n", "results/s/good/embeddings.npz": npz(["1", "2"], [[0], [1]])}
_PAGES = "document,start_page,end_page"


def _claimed(shape):
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": "<f4", "fortran_order": False, "shape": shape})
    return {"results/s/m/embeddings.npz": zipped({"ids.npy": "", "vectors.npy": header.getvalue()})}


OVERSIZED = {
    "pages in a document": ({"inputs/d.json": truth([("a", 1, 10**12)])}, 2),
    "pages in a list": ({"truth.csv": f'document,pages\nd,"1,3-{10**12}"\nok,1\n'}, 2),
    "pages in a benchmark": ({"truth.csv": table(_PAGES, [(n, 1, 100_000) for n in range(201)])}, 2),
    "size of a truth table": ({"truth.csv": limits.TABLE_BYTES + 1}, 2),
    "size of a truth file": (_PACKETS | {"inputs/e.json": limits.JSON_BYTES + 1}, 2),
    "size of a result": (_PACKETS | {"results/s/m/d.json": limits.JSON_BYTES + 1}, 0),
    "segments on a page": (_PACKETS | {"results/s/m/d.json": result(_SPLIT * 1000)}, 0),
    "length of a vector": (_IMAGES | _claimed((2, 10**6)), 0),
    "size of the embeddings": (_IMAGES | _claimed((10**9, 128)), 0),
}
"""By name: the files, where a number stands for that many bytes, and the exit status of `score`."""


def oversized_folder(folder, name):
    for path, content in OVERSIZED[name][0].items():
        write(folder, {path: b"" if isinstance(content, int) else content})
        if isinstance(content, int):
            os.truncate(folder / path, content)
    return folder
