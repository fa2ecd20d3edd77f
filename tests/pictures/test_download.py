import pytest

from pagelens import storage
from pagelens.media import download
from pagelens.media.sources import PictureError

from support.folders import pdf
from support.waiting import PATIENCE
from support.web import web_server

PDF = pdf(2)


def stall(request):
    request.reply(200, PDF[:100], length=len(PDF))
    request.rfile.read()  # until the client hangs up


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (stall, "stalled"),
        (lambda request: request.reply(200, PDF[:100], length=len(PDF)), "broke off"),
        (lambda request: request.reply(200, PDF[:100]), "broke off"),
        (lambda request: request.reply(200, b"<html>Log in</html>"), "web page"),
        (lambda request: request.reply(404, PDF), "status 404"),
        (lambda request: request.reply(200, PDF, length=2**40), "past the limit"),
    ],
)
def test_a_bad_download_says_why_and_is_not_kept(cache_folder, monkeypatch, answer, words):
    monkeypatch.setattr(download, "STALL_SECONDS", 0.2 if answer is stall else PATIENCE)
    with web_server(answer) as url, pytest.raises(PictureError, match=words):
        download.Download(url, keep=True).path()
    assert storage.cache().entries("downloads") == []


@pytest.mark.parametrize(("keep", "requests"), [(True, 1), (False, 2)])
def test_a_pdf_is_downloaded_once_if_it_may_be_kept(cache_folder, keep, requests):
    asked = []
    with web_server(lambda request: (asked.append(request.path), request.reply(200, PDF))) as url:
        assert [download.Download(url, keep=keep).path().read_bytes() for _ in range(2)] == [PDF, PDF]
    assert len(asked) == requests


def test_a_url_cannot_name_a_file(tmp_path):
    (tmp_path / "a.pdf").write_bytes(PDF)
    with pytest.raises(PictureError, match="http or https"):
        download.Download((tmp_path / "a.pdf").as_uri(), keep=False).path()
