"""browser_speed.py FRAMES MEDIAPIPE_MODEL BUILD prints seconds and bytes as JSON."""

import gzip
import json
import sys
import tempfile
from pathlib import Path

from browser import chromium, serving
from playwright.sync_api import sync_playwright

frames, peer_model, build = (Path(word).resolve() for word in sys.argv[1:])


def download(files: list[Path]) -> int:
    return sum(len(gzip.compress(file.read_bytes())) for file in files if file.is_file())


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    links = {
        "page": build / "web/page",
        "peer": build / "mediapipe/node_modules/@mediapipe/tasks-vision",
        "peer.task": peer_model,
        "frames.rgb": frames,
        "speed.js": Path(__file__).resolve().with_suffix(".js"),
    }
    for link, target in links.items():
        (folder / link).symlink_to(target)
    with serving(folder) as server, sync_playwright() as playwright:
        # MediaPipe needs WebGL even for its CPU path.
        page = chromium(playwright, "--enable-unsafe-swiftshader").new_page()
        page.goto(server.url)
        results = page.evaluate("import('./speed.js').then((speed) => speed.measure())")
    results["download"] = download(list(links["page"].rglob("*")))
    asked = {path[1:] for path in server.asked if path.startswith("/peer")}
    results["peer download"] = download([folder / path for path in asked])
print(json.dumps(results))
