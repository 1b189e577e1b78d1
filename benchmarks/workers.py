"""Does `--workers` keep a chat server busy?

    python -m benchmarks.workers

The server is a mock in this process, which takes `DELAY` seconds a reply, so N workers allow N / `DELAY`
replies per second. It times a whole `paradox run`, from the first request to the last reply. The aim is
80% of what it allows, with 64 workers.
"""

import json
import os
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd

from benchmarks.measuring import measure, save
from paradox.io.files import write_lines

DELAY = 0.2
WORKERS = (4, 16, 64)
SENTENCES_PER_WORKER = 100


class Mock(ThreadingHTTPServer):
    request_queue_size = 256
    asked: list[float]  # when each request came


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Mock

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.asked.append(time.perf_counter())
        time.sleep(DELAY)
        body = json.dumps({"choices": [{"message": {"content": "Een zin."}}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def measured(workers: int) -> dict[str, float]:
    """Return the replies per second that `workers` reach, and that the mock allows them."""
    with Mock(("127.0.0.1", 0), Handler) as server, tempfile.TemporaryDirectory() as scratch:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        os.environ["OPENAI_BASE_URL"] = f"http://127.0.0.1:{server.server_port}/v1"
        rows = (f"I see {n} dogs.,I see {n} cats." for n in range(workers * SENTENCES_PER_WORKER // 2))
        write_lines(pairs := Path(scratch, "pairs.csv"), ["source,variant", *rows])
        options = ["--suite", pairs, "--workers", workers, "--out", scratch]
        measure("-m", "paradox", "run", "--system", "openai:mock", *options)
        server.shutdown()
    replies, seconds = len(server.asked), max(server.asked) + DELAY - min(server.asked)
    reached, allowed = replies / seconds, workers / DELAY
    return {"workers": workers, "replies": replies, "a second": reached, "the mock allows": allowed}


def main() -> None:
    os.environ |= {"OPENAI_API_KEY": "", "no_proxy": "127.0.0.1"}
    save("workers", pd.DataFrame(map(measured, WORKERS)))


if __name__ == "__main__":
    main()
