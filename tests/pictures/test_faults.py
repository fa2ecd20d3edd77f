import os
import struct
import time
import zlib
from contextlib import closing
from functools import partial

import pymupdf
import pytest

from pagelens.media.pictures import SMALL, Renderer
from pagelens.media.pool import RenderPool
from pagelens.media.sources import PictureError, Source

from support.folders import pdf, picture, write
from support.waiting import PATIENCE, workers_clock


def enormous_png():
    content = bytearray(picture())
    content[16:24] = struct.pack(">II", 100_000, 100_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return bytes(content)


@pytest.fixture(scope="module")
def renderer():
    with closing(Renderer(workers=1)) as started:
        yield started


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.pdf", pdf(2, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x"), "encrypted"),
        ("a.pdf", pdf(2)[:60], "damaged, cut short"),
        ("a.pdf", b"", "empty"),
        ("a.pdf", b"<html>Log in</html>", "no PDF"),
        ("a.pdf", pdf(1), "no page 2"),
        ("a.png", picture()[:45], "no page 2|damaged"),
        ("a.jpg", b"nonsense", "damaged"),
    ],
)
def test_a_bad_file_says_why_and_the_next_picture_comes(renderer, tmp_path, name, content, words):
    write(tmp_path, {name: content, "good.pdf": pdf(1)})
    with pytest.raises(PictureError, match=words):
        renderer.picture(Source(tmp_path / name), 2, SMALL)
    assert renderer.picture(Source(tmp_path / "good.pdf"), 1, SMALL).startswith(b"\xff\xd8")


def test_an_enormous_image_is_refused_by_its_header(renderer, tmp_path):
    with pytest.raises(PictureError, match="100,000 × 100,000 pixels, past the limit"):
        renderer.picture(Source(write(tmp_path, {"a.png": enormous_png()}) / "a.png"), 1, SMALL)


def loader(expression):
    """A worker cannot import this file, so its function is given as text."""
    return partial(eval, expression, {})


@pytest.mark.parametrize(
    ("fault", "seconds", "words"),
    [([os.abort], PATIENCE, "crashed"), ([time.sleep, 600], 0.3, "took more than")],
)
def test_a_renderer_that_crashes_or_hangs_costs_one_picture(fault, seconds, words):
    with closing(RenderPool(1, load=loader("__import__('operator').call"))) as pool:
        first = pool.call(os.getpid)
        assert pool.call(os.getpid) == first
        with pytest.raises(PictureError, match=words):
            pool.call(*fault, seconds=seconds)
        assert pool.call(os.getpid) != first


def test_a_slow_start_does_not_count_towards_a_pages_time(tmp_path):
    looks = []

    def is_loading():
        looks.append(None)
        if len(looks) == 5:
            (tmp_path / "loaded").touch()
        return len(looks) < 5

    waits = f"while not os.path.exists({str(tmp_path / 'loaded')!r}): time.sleep(0.01)"
    load = loader(f"exec('import os, time\\n' + {waits!r}) or str.upper")
    with workers_clock(is_loading), closing(RenderPool(1, load=load)) as pool:
        assert pool.call("page", seconds=1) == "PAGE"
