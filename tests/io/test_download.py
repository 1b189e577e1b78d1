import dataclasses
import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from paradox import InputError, ToolError
from paradox.io.download import Source, catalogue, checksum, fetch

BODY = b"een zin\n" * 20000
SOURCE = Source("sample", "owner/repo", "abc", "data/x.nl", "", hashlib.sha256(BODY).hexdigest(), "", "")


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Answers each request with the next of `server.replies`: a status, a body, and how much to send."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, sent = httpd.replies.pop(0)
            httpd.requests.append(self.path)
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:sent])

        def log_message(self, *_):
            pass

    monkeypatch.delenv("PARADOX_MIRROR")
    monkeypatch.setenv("PARADOX_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.requests = []
        httpd.url = f"http://127.0.0.1:{httpd.server_port}/file"
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        yield httpd
        httpd.shutdown()


def archive(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in members.items():
            info = tarfile.TarInfo(f"repo-abc/{name}")
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def test_a_file_is_downloaded_once_and_again_if_the_cache_is_damaged(server, tmp_path):
    server.replies = [(200, BODY, None)] * 2
    assert fetch(SOURCE, server.url) == fetch(SOURCE, server.url) == {"data/x.nl": BODY}
    assert len(server.replies) == 1
    (tmp_path / "sources" / SOURCE.location).write_bytes(b"damaged")
    assert fetch(SOURCE, server.url) == {"data/x.nl": BODY}
    assert not server.replies


def test_a_transfer_is_tried_again_after_it_broke_off_and_after_a_rate_limit(server):
    server.replies = [(200, BODY, 70000), (429, b"", None), (200, BODY, None)]
    assert fetch(SOURCE, server.url) == {"data/x.nl": BODY}
    assert len(server.requests) == 3


def test_an_interrupted_transfer_is_tried_again(server):
    server.replies = [(200, BODY, 70000), (503, b"", None), (200, BODY, None)]
    assert fetch(SOURCE, server.url) == {"data/x.nl": BODY}


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([(200, BODY, 70000)] * 3, "interrupted"),
        ([(404, b"", None)] * 3, "404"),
        ([(200, b"something else", None)], "checksum"),
    ],
)
def test_a_failed_download_names_cause_and_remedy_and_caches_nothing(server, tmp_path, replies, cause):
    server.replies = list(replies)
    with pytest.raises(ToolError, match=f"{cause}.*PARADOX_MIRROR"):
        fetch(SOURCE, server.url)
    assert not [
        path for path in tmp_path.rglob("*") if path.is_file() and path.suffix not in (".lock", ".part")
    ]


def test_an_archive_is_verified_by_the_members_that_are_read(server):
    source = dataclasses.replace(SOURCE, path="", members=r"data/\w+\.nl")
    source = dataclasses.replace(source, sha256=checksum(source, {"data/x.nl": BODY}))
    bodies = [archive({"data/x.nl": b"changed"}), b"<html>", archive({"data/x.nl": BODY, "README": b"extra"})]
    server.replies = [(200, body, None) for body in bodies]
    for _ in range(2):
        with pytest.raises(ToolError, match="checksum"):
            fetch(source, server.url)
    assert fetch(source, server.url) == {"data/x.nl": BODY}


def test_a_mirror_replaces_the_download_and_is_verified_too(server, monkeypatch, tmp_path):
    monkeypatch.setenv("PARADOX_MIRROR", str(tmp_path / "mirror"))
    path = tmp_path / "mirror/owner/repo/abc/data/x.nl"
    with pytest.raises(InputError, match="The mirror has no"):
        fetch(SOURCE, server.url)
    path.parent.mkdir(parents=True)
    path.write_bytes(BODY[:-1])
    with pytest.raises(InputError, match="checksum"):
        fetch(SOURCE, server.url)
    path.write_bytes(BODY)
    assert fetch(SOURCE, server.url) == {"data/x.nl": BODY}


def test_addresses_name_a_fixed_commit():
    assert SOURCE.url == "https://raw.githubusercontent.com/owner/repo/abc/data/x.nl"
    assert dataclasses.replace(SOURCE, path="").url == "https://github.com/owner/repo/archive/abc.tar.gz"
    assert {(len(source.commit), len(source.sha256)) for source in catalogue().values()} == {(40, 64)}


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue())
def test_every_public_source_verifies(name):
    assert any(fetch(catalogue()[name]).values())
