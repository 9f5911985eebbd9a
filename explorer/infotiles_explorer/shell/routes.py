"""The two ways to a page: its address, which always gives a new one, and its WebSocket."""

import secrets
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

from bokeh.util.token import check_token_signature, get_session_id, get_token_payload
from tornado.httputil import HTTPServerRequest
from tornado.web import ErrorHandler, RequestHandler, authenticated

from ..course.serving import COURSE_PAGES, SNAPSHOT_ROUTE, KeptCourse, SnapshotHandler
from ..runtime.tether import is_away
from ..runtime.upstream import DocHandler, application_of
from .admission import Line
from .app import asked_for
from .claims import Claims
from .handover import Processes, was_handed_over
from .reconnection import TetheredSocket, script_route

MAX_PAGES = 200
FULL = f"This server already has {MAX_PAGES} pages open. Please try again in a minute."
# A WebSocket is closed with this code if its page has ended or is another's. Trying again cannot help.
GONE = 4410
# Bokeh copies this header into the signed token, which thereby names the process that holds the page.
HOLDER = "Infotiles-Process"
MARK = "infotiles-browser-"


@dataclass
class Site:
    """What the handlers of one process share."""

    course: KeptCourse
    processes: Processes
    line: Line = field(default_factory=Line)
    claims: Claims = field(default_factory=Claims)
    sockets: "WeakValueDictionary[str, SocketHandler]" = field(default_factory=WeakValueDictionary)
    dealt: "count[int]" = field(default_factory=count)


def session_options() -> dict[str, Any]:
    """For Bokeh's server. A token lasts as long as its page may, since `Claims` decides who can use it."""
    return {
        "sign_sessions": True,
        "secret_key": secrets.token_hex(32).encode(),
        "session_token_expiration": 365 * 24 * 3600,
        "include_headers": [HOLDER],
        "include_cookies": [],
    }


def add_routes(server: Any, site: Site) -> None:
    """They take the place of Bokeh's own, which let a visitor name a page."""
    application = application_of(server)
    shared = {
        "application_context": application.applications["/"],
        "bokeh_websocket_path": "/ws",
        "site": site,
    }
    routes = [
        (r"/?", PageHandler, shared),
        (r"/ws", SocketHandler, shared),
        script_route(),
        (SNAPSHOT_ROUTE, SnapshotHandler, {"course": site.course}),
        (r"/(?:autoload.js|metadata)", ErrorHandler, {"status_code": 404}),
    ]
    application.add_handlers(".*", routes)
    site.processes.receive_for(application)


class PageHandler(DocHandler):
    def initialize(self, site: Site, **_: Any) -> None:
        self._site, self._is_wanted = site, True

    def on_connection_close(self) -> None:
        self._is_wanted = False

    @authenticated
    async def get(self) -> None:
        site = self._site
        _ignore_bokehs_keys(self.request)
        name, query = asked_for(self.request.arguments, site.course.served)
        if name in COURSE_PAGES:
            self.write(site.course.page(name, query.get("lesson", ""), query.get("page", "")))
        elif (process := self._builder()) != site.processes.own:
            await site.processes.hand_over(self, process)
        elif len(self.application_context.sessions) + len(site.line) >= MAX_PAGES:
            self.set_status(503)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.write(FULL)
        else:
            async with site.line.turn():
                if self._is_wanted:
                    await self._build()

    async def get_session(self) -> Any:
        session = await super().get_session()
        self._site.claims.issue(session.id, {each.id for each in self.application_context.sessions})
        return session

    def _builder(self) -> int:
        """A process that has a line deals its arrivals out, so that all lines move alike."""
        site = self._site
        if not site.line or was_handed_over(self):
            return site.processes.own
        return (site.processes.own + 1 + next(site.dealt)) % site.processes.count

    async def _build(self) -> None:
        self.request.headers[HOLDER] = str(self._site.processes.own)
        if not _marks(self):
            # With a name of its own, it cannot replace one that another tab is given at the same time.
            self.set_cookie(MARK + secrets.token_hex(16), "1", httponly=True, samesite="Lax")
        await super().get()


class SocketHandler(TetheredSocket):
    def initialize(self, site: Site, **_: Any) -> None:
        self._site, self._page = site, ""

    async def prepare(self) -> None:
        token = self.request.headers.get("Sec-WebSocket-Protocol", "").rpartition(",")[2].strip()
        if not self._is_ours(token):
            return
        holder = int(get_token_payload(token)["headers"][HOLDER])
        if holder == self._site.processes.own:
            self._page = get_session_id(token)
            _ignore_bokehs_keys(self.request)
            await super().prepare()
        else:
            await self._site.processes.hand_over(self, holder)

    def open(self) -> None:
        site, sessions = self._site, self.application_context.sessions
        connections = next((each.connection_count for each in sessions if each.id == self._page), None)
        connections = 0 if is_away(self._page) else connections
        earlier = site.sockets.get(self._page)
        if not self._page:
            self.close(GONE, "Unknown token.")  # `tether.js` knows a restart by these words.
        elif not (self.current_user and site.claims.admits(self._page, _marks(self), connections)):
            self.close(GONE, "This page has ended.")
        elif not self.is_returning:
            # The server may not yet have noticed that the last connection was cut.
            if earlier:
                earlier.close(GONE, "This page has been opened again.")
            site.sockets[self._page] = self
            self.open_page(self._page)
        elif not self.resume(earlier):
            self.close(GONE, "This page has ended.")

    def _is_ours(self, token: str) -> bool:
        try:
            return bool(check_token_signature(token, self.application.secret_key, signed=True))
        except (ValueError, LookupError, TypeError, AttributeError):  # Bokeh parses before it checks.
            return False


def _ignore_bokehs_keys(request: HTTPServerRequest) -> None:
    """With them a link could name a page, or another host from which to fetch scripts."""
    request.headers.pop("Bokeh-Session-Id", None)
    for arguments in (request.arguments, request.query_arguments):
        for key in [key for key in arguments if key.startswith("bokeh-")]:
            del arguments[key]


def _marks(handler: RequestHandler) -> frozenset[str]:
    return frozenset(name for name in handler.request.cookies if name.startswith(MARK))
