"""Check that an installed `infotiles` serves every view. Run it with that installation's Python."""

import asyncio
import html
import json
import os
import re
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import infotiles
import infotiles_explorer
from infotiles_explorer.locations import ASSETS, DOCS
from infotiles_explorer.views import VIEWS

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from remote import Remote

CHECKOUT = Path(__file__).resolve().parents[1]
PACKAGES = {"core": infotiles, "explorer": infotiles_explorer}
PATIENCE_SECONDS = 300


def require(holds: object, problem: str) -> None:
    if not holds:
        sys.exit(f"check_install: {problem}")


def check_files() -> None:
    copies = {CHECKOUT / "assets": ASSETS, CHECKOUT / "docs": DOCS}
    for folder, package in PACKAGES.items():
        copies[CHECKOUT / folder / package.__name__] = Path(package.__path__[0])
    for source, installed in copies.items():
        require(installed.is_relative_to(sys.prefix), f"{installed} is outside the installation")
        for file in source.rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                require((installed / file.relative_to(source)).is_file(), f"{file} was not installed")


def fetch(url: str) -> bytes:
    with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE_SECONDS) as response:
        return response.read()


async def models_of(address: str, name: str) -> list[dict]:
    visitor = Remote()
    await visitor.fetch(address, f"view={name}")
    require(await visitor.join(address, visitor.token), f"{name}: the page's connection was refused")
    await visitor.leave()
    return visitor.models


def check_view(address: str, name: str) -> None:
    """Load a view and the files that it names."""
    page = html.unescape(fetch(f"{address}?view={name}").decode())
    require(VIEWS[name].question in page, f"{name}: the page lacks its title")
    links = re.findall(r'<(?:script|link)\b[^>]*?\b(?:src|href)="(?!data:)([^"]+)"', page)
    require(links, f"{name}: the page loads no scripts")
    for url in {urljoin(address, link) for link in links}:
        require(url.startswith(address), f"{name}: {url} is on an outside host")
        require(fetch(url), f"{name}: {url} is empty")

    models = asyncio.run(models_of(address, name))
    styles = [sheet for model in models for sheet in model["attributes"].get("stylesheets", ())]
    require((ASSETS / "navigation.css").read_text("utf-8") in styles, f"{name}: the navigation has no style")
    plots = sum(model["name"] == "Figure" for model in models)
    require(plots, f"{name}: the page has no plot")
    print(f"{name}: {plots} plots, {len(links)} scripts and styles")


def check_course(address: str) -> None:
    require(b"Start the course" in fetch(address), "the front page has no course")
    require(b'"kind": "snapshots"' in fetch(f"{address}?view=lessons&lesson=hull"), "a lesson has no figure")
    require("item" in json.loads(fetch(f"{address}snapshots/hull-1-at.json")), "a lesson's figure is empty")


def check_manual(address: str) -> None:
    listed = set(re.findall(r"view=manual&amp;page=(\w+)", fetch(f"{address}?view=manual").decode()))
    require(listed > {file.stem for file in CHECKOUT.glob("docs/*.md")}, "the manual lacks pages")
    for name in ("tutorial", "readme"):
        page = fetch(f"{address}?view=manual&page={name}")
        require(
            re.search(rb'src="data:image/(png|gif|webp|jpeg)', page), f"the manual's {name} has no picture"
        )


def main() -> None:
    check_files()
    command = [Path(sysconfig.get_path("scripts")) / "infotiles", "--no-browser", "--port", "0"]
    environment = os.environ | {"INFOTILES_PRECOMPILE": "0"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        watchdog = threading.Timer(PATIENCE_SECONDS, server.kill)
        watchdog.start()
        try:
            announced = re.search(r"http://\S+", server.stdout.readline())
            require(announced, "the explorer did not start")
            for name in VIEWS:
                check_view(announced[0], name)
            check_course(announced[0])
            check_manual(announced[0])
        finally:
            watchdog.cancel()
            server.kill()


if __name__ == "__main__":
    main()
