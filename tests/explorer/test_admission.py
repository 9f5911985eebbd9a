"""Who gets which page, in what order, and behind which password."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urljoin

import psutil
import pytest
from bokeh.util.token import generate_jwt_token, get_session_id, get_token_payload
from tornado.httpclient import AsyncHTTPClient, HTTPClientError

import driving
from infotiles_explorer.course.serving import KeptCourse
from infotiles_explorer.shell import claims
from infotiles_explorer.shell.admission import Line
from infotiles_explorer.shell.routes import GONE, HOLDER
from remote import Remote

PASSWORD = " a cläss "
VIEW = "view=tradeoff&part=projection"


def run(coroutine):
    with ThreadPoolExecutor(1) as pool:  # Playwright keeps an event loop running in the main thread.
        return pool.submit(asyncio.run, coroutine).result()


async def ask(url, **options):
    return await AsyncHTTPClient().fetch(url, follow_redirects=False, raise_error=False, **options)


async def log_in(url, password=PASSWORD):
    return await ask(url, method="POST", body=f"password={quote(password)}")


@pytest.fixture(scope="module")
def guarded():
    with driving.explorer("--procs", 2, environment={"INFOTILES_PASSWORD": PASSWORD}) as server:
        server.cookies = [run(log_in(server.url + "login")).headers["Set-Cookie"].partition(";")[0]]
        yield server
        children = psutil.Process(server.process.pid).children()
        assert len(children) == 2
    # They end with their launcher. A process closes its output a moment before it has ended.
    _, left = psutil.wait_procs(children, timeout=10)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)


def test_nobody_chooses_or_takes_a_page(guarded):
    async def visit(url):
        owner, other = Remote(guarded.cookies), Remote(guarded.cookies)
        await owner.arrive(url, f"{VIEW}&bokeh-session-id=class1")
        page = get_session_id(owner.token)
        ids = {"class1", page}
        for keys, headers in [
            (f"&bokeh-session-id={page}", {}),
            (f"&bokeh-token={owner.token}", {"Bokeh-Session-Id": page}),
        ]:
            await other.fetch(url, VIEW + keys, **headers)
            ids.add(get_session_id(other.token))
        assert len(ids) == 4
        script = f"{url}autoload.js?bokeh-autoload-element=a&bokeh-session-id={page}"
        assert (await ask(script, headers={"Cookie": guarded.cookies[0]})).code == 404

        made_up = [generate_jwt_token(each, signed=False) for each in (page, "class1")]
        for token in [owner.token, *made_up, made_up[0] + "." + owner.token.partition(".")[2], "a.b"]:
            assert not await other.join(url, token)
            assert other.close_code == GONE
        assert not owner.faults
        await owner.leave()
        assert not await other.join(url, owner.token)

    run(visit(guarded.url))


def test_a_page_is_built_once_and_its_browser_finds_it_again_in_either_process(guarded):
    async def visit(url):
        visitors = [Remote(guarded.cookies) for _ in range(6)]
        await asyncio.gather(*(each.fetch(url, VIEW) for each in visitors))
        holders = {get_token_payload(each.token)["headers"][HOLDER]: each for each in visitors}
        assert len(holders) == 2
        for visitor in holders.values():
            assert guarded.cookies[0].partition("=")[2] not in str(get_token_payload(visitor.token))
            seen, tabs = set(), [Remote(visitor.cookies) for _ in range(4)]
            for tab in tabs:
                assert await tab.join(url, visitor.token)
                seen.add(tab.find(name="message")["id"])
            assert len(seen) == 1
            assert [tab.close_code for tab in tabs] == [GONE, GONE, GONE, None]
            await tabs[-1].leave()

    run(visit(guarded.url))


def test_a_token_opens_no_page_that_has_ended(monkeypatch):
    issued, mine, none = claims.Claims(), frozenset("a"), frozenset()
    for page in ("marked", "bare", "late"):
        issued.issue(page, ())
    assert not issued.admits("unknown", mine, None)
    assert issued.admits("marked", mine, None)
    assert [issued.admits("marked", *each) for each in [(mine, 1), (none, 0), (mine, None)]] == [1, 0, 0]
    assert issued.admits("bare", none, 0)
    assert [issued.admits("bare", none, each) for each in (1, 0, None)] == [0, 1, 0]
    monkeypatch.setattr(claims, "SECONDS_TO_CONNECT", 0)
    assert not issued.admits("late", mine, None)


def test_pages_are_built_one_at_a_time_in_order_of_arrival():
    line, log = Line(), []

    async def arrive(number):
        async with line.turn():
            log.append((number, len(line)))
            await asyncio.sleep(0.001 * (5 - number))
            log.append(number)

    async def crowd():
        await asyncio.gather(*map(arrive, range(4)))

    run(crowd())
    assert log == [(0, 1), 0, (1, 3), 1, (2, 2), 2, (3, 1), 3]
    assert not line


def test_the_password_guards_every_route(guarded):
    async def visit(url):
        for cookie in ("a=b", guarded.cookies[0][:-1], guarded.cookies[0].partition("=")[0] + "="):
            pages = ("", "?view=cells", "?view=lessons&lesson=hull", "?view=manual&page=views")
            for path in (*pages, "snapshots/hull-1-at.json"):
                answer = await ask(url + path, headers={"Cookie": cookie})
                assert (answer.code, answer.body) == (302, b"")
                assert urljoin(url + path, answer.headers["Location"]).startswith(url + "login?")
        await (visitor := Remote(guarded.cookies)).fetch(url, VIEW)
        try:
            assert not await Remote().join(url, visitor.token)
        except HTTPClientError as refusal:
            assert refusal.code == 403  # noqa: PT017
        assert await visitor.join(url, visitor.token)
        await visitor.leave()

    run(visit(guarded.url))


def test_a_mistyped_password_keeps_the_link_and_never_leads_elsewhere(guarded):
    async def visit(url):
        link = url + "?view=lessons&lesson=hull&step=2&guess=a%26b+%C3%A9&embed="
        form = urljoin(link, (await ask(link)).headers["Location"])
        for wrong in ("", PASSWORD.strip()):
            again = await log_in(form, wrong)
            assert b"Invalid password" in again.body
            assert "Set-Cookie" not in again.headers
        page = again.body.decode()
        assert "<title>Log in · infotiles" in page
        assert '<form method="post">' in page
        assert all(each.startswith("data:") for each in re.findall(r'(?:src|href)="(.*?)"', page))
        assert urljoin(form, (await log_in(form)).headers["Location"]) == link
        for other in ("//a.invalid", "https://a.invalid/?b", "/\\a.invalid", "javascript:a", "?a\r\nb: c"):
            answer = await log_in(f"{url}login?next={quote(other)}")
            assert urljoin(form, answer.headers["Location"]).partition("?")[0] == url

    run(visit(guarded.url))


def test_a_lesson_is_written_once_until_its_file_changes(tmp_path):
    pages, file = KeptCourse({}, tmp_path), tmp_path / "mine.md"
    for words in ("First words", "Other words"):
        file.write_text(f"# Mine\n\n## A step\n\n{words}.\n")
        assert words.encode() in pages.page("lessons", "mine")
    built_in = KeptCourse({}, None)
    assert built_in.page("lessons", "hull") is built_in.page("lessons", "hull")
