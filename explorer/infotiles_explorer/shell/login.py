"""One password for a whole class, and the page that asks for it."""

import secrets
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

import jinja2
from bokeh.server.auth_provider import AuthProvider
from tornado.web import RequestHandler

from ..locations import ASSETS


class Login(AuthProvider):
    """It is made before the server forks, so that all processes accept one cookie until they end."""

    login_url = "/login"

    def __init__(self, password: str, port: int) -> None:
        self._password, self._pass = password, secrets.token_urlsafe(32)
        # A browser sends a host's cookies to all its ports.
        self._cookie = f"infotiles-login-{port}"
        super().__init__()

    @property
    def endpoints(self) -> list[Any]:
        return [(self.login_url, LoginHandler, {"login": self})]

    def get_user(self, handler: RequestHandler) -> str | None:
        return "visitor" if _same(handler.get_cookie(self._cookie) or "", self._pass) else None

    def let_in(self, handler: RequestHandler, password: str) -> bool:
        if is_right := _same(password, self._password):
            handler.set_cookie(self._cookie, self._pass, httponly=True, samesite="Lax")
        return is_right


class LoginHandler(RequestHandler):
    """The form is sent to its own address, which keeps the link however often the password is wrong."""

    def initialize(self, login: Login) -> None:
        self._login = login

    def get(self) -> None:
        if self._login.get_user(self):
            self._go_on()
        else:
            self._ask(is_wrong=False)

    def post(self) -> None:
        if self._login.let_in(self, self.get_body_argument("password", "", strip=False)):
            self._go_on()
        else:
            self._ask(is_wrong=True)

    def _ask(self, is_wrong: bool) -> None:
        page = jinja2.Template((ASSETS / "login.html").read_text("utf-8"), autoescape=True)
        logo = f"data:image/svg+xml,{quote((ASSETS / 'logo.svg').read_text('utf-8'))}"
        self.set_header("Cache-Control", "no-store")
        self.write(page.render(logo=logo, is_wrong=is_wrong))

    def _go_on(self) -> None:
        """Every page has the same path, so only the link's keys are taken, and it cannot lead elsewhere."""
        keys = parse_qsl(self.get_argument("next", "").partition("?")[2], keep_blank_values=True)
        self.redirect(f"./?{urlencode(keys, safe=',')}".removesuffix("?"), status=303)


def _same(given: str, right: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), right.encode(errors="replace"))
