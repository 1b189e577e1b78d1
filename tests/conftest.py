import gzip
import io
import json
import os
import re
import shutil
import signal
import subprocess
import tarfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

from paradox import languages
from paradox.cli import main
from paradox.io import streams
from paradox.systems import chat_server
from paradox.training.toy import toy_corpus

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Every xdist worker must collect the same ids, and the bytes of a gzip or zip file hold the time."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def no_downloads(request, monkeypatch, tmp_path_factory):
    """An empty mirror turns any download into an error. Only the slow tests may read public data."""
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setenv("PARADOX_MIRROR", str(tmp_path_factory.getbasetemp() / "empty-mirror"))


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PARADOX_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
        yield


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture(scope="session")
def dutch():
    return languages.load("nl")


@pytest.fixture
def paradox(capfd):
    """Runs the command, and gives its exit status, standard output and standard error."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capfd.readouterr()

    return run


@pytest.fixture
def authors_folder(tmp_path):
    """A few sentences of our own in the authors' layout, with the quirks of their files."""
    conj = "systematicity/s_conj/natural/systematicity_natural_1"
    np_vp = "systematicity/s_np_vp/semi_natural/systematicity_semi_natural_10"
    files = {
        f"{conj}_s1_s2.en": "The boy sees the king , and we do n't mind .\r\n",
        f"{conj}_s1p_s2.en": "The boy sees the queen , and we do n't mind .\r\n",
        f"{conj}_s3_s2.en": "The girls say that the men walk , and we do n't mind .\r\n",
        f"{np_vp}_np.en": "Did the boy hear about the `` big \ufeffplan '' ?",
        f"{np_vp}_np_prime.en": "Did the girl hear about the `` big \ufeffplan '' ?",
        "substitutivity/synonyms.tsv": "en1\ten2\tnl\tmodel_translations1\tmodel_translations2\r\n"
        "pyjamas\tpajamas\tpyjama\tpyjama &apos; s;nachtgoed\tnachtgoed\r\n",
        "substitutivity/natural/0-1.en": "".join(f"I own {n} pyjamas.\n" for n in range(40)),
        "substitutivity/natural/0-2.en": "".join(f"I own {n} pajamas.\n" for n in range(40)),
        "overgeneralisation/idioms.tsv": "idiom\tdutch_keywords\nby heart\t{'hart', 'Hartje'}",
        "overgeneralisation/natural/0.en": "We sing it by heart.\nLearn it by heart.\nAll by heart.\n",
        "overgeneralisation/natural/0.nl": "We zingen het uit het hoofd.\nLeer het met je hart.\n\n",
    }
    for name, text in files.items():
        (tmp_path / "authors" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "authors" / name).write_bytes(text.encode())
    return tmp_path / "authors"


@pytest.fixture
def server(monkeypatch):
    """Gives the answers in `script` first, and then the prompt's last line in capitals."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.seen.append((time.monotonic(), self.path, self.headers["Authorization"], body))
            said = body["messages"][0]["content"].splitlines()[-1].upper().replace("E", "É")
            usual = 200, {"choices": [{"message": {"content": said}, "finish_reason": "stop"}]}
            status, answer = server.script.pop(0) if server.script else usual
            if status:
                self.send_response(200 if status == "cut" else status)
                if status == "cut":
                    self.send_header("Content-Length", "9999")
                self.send_header("Retry-After", "1" if status == 429 else "0")
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.seen = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1/")
        monkeypatch.setenv("OPENAI_API_KEY", "sk-only-a-test-key")
        monkeypatch.setattr(chat_server, "BACKOFF", 0.001)
        yield server
        server.shutdown()


@pytest.fixture
def archives(tmp_path):
    """A mirror with archives in the layouts of the Tatoeba Challenge and of FLORES."""
    corpus = toy_corpus(1, train=1280, valid=20)
    layouts = {
        streams.TATOEBA_URL: (corpus.train, "data/eng-nld/train.src.gz", "data/eng-nld/train.trg.gz"),
        streams.FLORES_URL: (corpus.valid, "flores101_dataset/dev/eng.dev", "flores101_dataset/dev/nld.dev"),
    }
    for url, (pairs, *names) in layouts.items():
        path = tmp_path.joinpath("mirror", *url.split("/")[-2:])
        path.parent.mkdir(parents=True)
        with tarfile.open(path, "w:gz" if url.endswith(".gz") else "w") as archive:
            for name, side in zip(names, ("english", "dutch"), strict=True):
                data = "".join(f"{line}\n" for line in pairs[side]).encode()
                member = tarfile.TarInfo(name)
                member.size = len(data := gzip.compress(data) if name.endswith(".gz") else data)
                archive.addfile(member, io.BytesIO(data))
    return tmp_path / "mirror"


@pytest.fixture
def in_lab(browser, tmp_path):
    """Starts JupyterLab with a command, runs a notebook from its menu, and gives what the cells show."""

    def run(command, notebook):
        settings = {
            "ServerApp": {"open_browser": False, "allow_root": True, "ip": "127.0.0.1", "port": 0},
            "LabApp": {"extension_manager": "readonly", "news_url": None, "expose_app_in_browser": True},
        }
        (home := tmp_path / "jupyter").mkdir()
        (home / "jupyter_lab_config.json").write_text(json.dumps(settings))
        folders = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(home))
        with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders, start_new_session=True) as lab:
            try:
                while not (
                    started := [text for path in home.glob("jpserver-*.json") if (text := path.read_text())]
                ):
                    assert lab.poll() is None
                    time.sleep(0.2)
                about, page, remote = json.loads(started[0]), browser.new_page(), []
                page.set_default_timeout(180_000)
                page.route(
                    re.compile(r"^(?!http://127\.0\.0\.1)"),
                    lambda r: (remote.append(r.request.url), r.abort()),
                )
                page.goto(f"{about['url']}lab?token={about['token']}")
                page.locator(".jp-DirListing-item", has_text=notebook).dblclick()
                page.get_by_text("| Idle").wait_for()
                page.get_by_role("menuitem", name="Run", exact=True).click()
                page.get_by_text("Run All Cells", exact=True).click()
                cells = "jupyterapp.shell.currentWidget.model.toJSON().cells"
                last = f"{cells}.findLast((cell) => cell.cell_type === 'code' && cell.source).outputs.length"
                page.wait_for_function(
                    f"() => {last} || JSON.stringify({cells}).includes('\"ename\"')", polling=500
                )
                page.screenshot(path=tmp_path / "lab.png")
                assert remote == []
                return json.dumps([cell.get("outputs") for cell in page.evaluate(cells)])
            finally:
                os.killpg(lab.pid, signal.SIGTERM)

    return run


@pytest.fixture
def tiny_bert(tmp_path):
    """A real encoder with random weights, which spells each word out."""
    transformers = pytest.importorskip("transformers")
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{each}" for each in letters)]
    transformers.BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(
        tmp_path / "bert"
    )
    shape = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    transformers.set_seed(1)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **shape)).save_pretrained(
        tmp_path / "bert"
    )
    return str(tmp_path / "bert")
