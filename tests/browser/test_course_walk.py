"""Every step of the built-in course, served and static, on a laptop and on a phone."""

import fcntl
import functools
import http.server
import json
import subprocess
import sys
import threading

import pytest

import course
import driving
from infotiles_explorer.course.catalogue import BUILT_IN, Course

pytestmark = pytest.mark.walk
COURSE = Course(folder=BUILT_IN)


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site(browser, tmp_path_factory, worker_id):
    """Written once, by whichever of the workers comes first."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared if worker_id == "master" else shared.parent
    folder, report = shared / "host" / "~teacher" / "my course", shared / "site.json"
    with (shared / "site.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not report.exists():
            command = [sys.executable, "-m", "infotiles_explorer", "site", folder, "--json"]
            report.write_bytes(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return folder, json.loads(report.read_bytes())


@pytest.fixture(scope="session")
def host(site):
    handler = functools.partial(Quiet, directory=site[0].parents[1])
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/~teacher/my%20course"
        server.shutdown()


@pytest.mark.tour
def test_the_site_is_small_and_its_links_lead_to_its_own_pages(browser, site):
    folder, report = site
    assert (report["lessons"], report["notes"]) == (COURSE.order, [])
    assert sum(file.stat().st_size for file in folder.rglob("*")) < 60e6
    front = driving.Visit(browser, (folder / "index.html").as_uri(), offline=True, phone=True)
    course.settled(front)
    links = set(front.page.evaluate("[...document.links].map((link) => link.href.split('#')[0])"))
    assert links == {page.as_uri() for page in folder.glob("*.html")}
    for link in sorted(link for link in links if "/lesson-" not in link):
        front.page.goto(link)
        course.settled(front)
    front.page.close()


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.tour] if at % 4 else []) for at, name in enumerate(COURSE.order)],
)
@pytest.mark.parametrize("where", ["served", pytest.param("static", marks=pytest.mark.tour)])
def test_every_step_on_a_laptop_and_a_phone(browser, request, where, name):
    """The pages are the same everywhere, so each lesson meets each screen once, and the hosts take turns."""
    if where == "served":
        url = f"{request.getfixturevalue('server').url}?view=lessons&lesson={name}"
    else:
        bases = request.getfixturevalue("site")[0].as_uri(), request.getfixturevalue("host")
        url = f"{bases[COURSE.order.index(name) % 2]}/lesson-{name}.html"
    phone = where == "served"
    visit = driving.Visit(browser, url, offline=url.startswith("file:"), phone=phone)
    with visit.page:
        course.walk(visit, COURSE.lesson(name), phone)
