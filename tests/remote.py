"""A visitor with no browser, who speaks Bokeh's protocol. Thirty of them cost less than one Chromium."""

import asyncio
import itertools
import json
import re
import time

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

PATIENCE_SECONDS = 300


def objects_in(tree):
    if isinstance(tree, dict):
        if "attributes" in tree:
            yield tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from objects_in(branch)


class Remote:
    """`faults` gathers what the page complains of, and a dropped connection."""

    def __init__(self, cookies=()):
        self.faults, self._numbers, self._waiting, self._leaving = [], itertools.count(), [], False
        self.cookies = list(cookies)
        self.last_heard, self._message_id = time.monotonic(), None

    async def arrive(self, url, query, **headers):
        """Open a page, and wait for its first picture."""
        await self.fetch(url, query, **headers)
        assert await self.join(url, self.token), "the page's own token was refused"
        ready = {"type": "event", "name": "document_ready", "values": {"type": "map"}}
        await self._answered({"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": ready})
        return self

    async def fetch(self, url, query, **headers):
        page = await AsyncHTTPClient().fetch(
            f"{url}?{query}", headers=headers | self._cookie_header(), request_timeout=PATIENCE_SECONDS
        )
        self.cookies += [cookie.partition(";")[0] for cookie in page.headers.get_list("Set-Cookie")]
        self.token = re.search(r'"token":\s*"([^"]+)"', page.body.decode())[1]

    async def join(self, url, token):
        """Connect to a page and read its models. False if the server closes the connection instead."""
        address = HTTPRequest(
            url.replace("http", "ws", 1) + "ws",
            headers=self._cookie_header(),
            connect_timeout=PATIENCE_SECONDS,
            request_timeout=PATIENCE_SECONDS,
        )
        self._socket = await websocket_connect(address, subprotocols=["bokeh", token], max_message_size=2**28)
        if not await self._read():
            return False
        self._document, self._leaving = asyncio.get_running_loop().create_future(), False
        self._listener = asyncio.create_task(self._listen())
        await self._send("PULL-DOC-REQ", {})
        self.models = list(objects_in(await asyncio.wait_for(self._document, PATIENCE_SECONDS)))
        self._message_id = self.find(name="message")["id"]
        return True

    @property
    def close_code(self):
        return self._socket.close_code

    def find(self, **attributes):
        return next(model for model in self.models if attributes.items() <= model["attributes"].items())

    async def move(self, label, value):
        """Set a control, and return the seconds until new data arrive."""
        model = {"id": self.find(label=label)["id"]}
        return await self._answered({"kind": "ModelChanged", "model": model, "attr": "value", "new": value})

    async def upload(self, name, chunks):
        (widget,) = (model for model in self.models if model["attributes"].get("class_name") == "FileInput")
        parts = [
            {"status": "upload_event", "name": name, "mime_type": "text/csv", "total_chunks": len(chunks)}
            | {"chunk": number, "data": {"type": "bytes", "data": {"id": "chunk"}}}
            for number in range(1, len(chunks) + 1)
        ]
        for part, chunk in zip([*parts, {"status": "finished"}], [*chunks, b""], strict=True):
            entries = [
                ["model", {"id": widget["id"]}],
                ["data", {"type": "map", "entries": list(part.items())}],
            ]
            event = {"type": "event", "name": "data_event", "values": {"type": "map", "entries": entries}}
            message = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
            await self._send("PATCH-DOC", {"events": [message]}, chunk)

    async def leave(self):
        self._leaving = True
        self._socket.close()
        await self._listener

    def _cookie_header(self):
        return {"Cookie": "; ".join(self.cookies)} if self.cookies else {}

    async def _answered(self, event):
        answer, start = asyncio.get_running_loop().create_future(), time.monotonic()
        self._waiting.append(answer)
        await self._send("PATCH-DOC", {"events": [event]})
        await asyncio.wait_for(answer, PATIENCE_SECONDS)
        return time.monotonic() - start

    async def _send(self, kind, content, chunk=b""):
        header = {"msgid": str(next(self._numbers)), "msgtype": kind, "num_buffers": int(bool(chunk))}
        for part in (header, {}, content, *([{"id": "chunk"}] if chunk else [])):
            await self._socket.write_message(json.dumps(part))
        if chunk:
            await self._socket.write_message(chunk, binary=True)

    async def _read(self):
        frames = [await self._socket.read_message()]
        while frames[-1] is not None and len(frames) < 3 + 2 * json.loads(frames[0]).get("num_buffers", 0):
            frames.append(await self._socket.read_message())
        return None if frames[-1] is None else (json.loads(frames[0])["msgtype"], json.loads(frames[2]))

    async def _listen(self):
        while message := await self._read():
            kind, content = message
            if kind == "PULL-DOC-REPLY":
                self._document.set_result(content)
            elif kind == "ERROR":
                self.faults.append(content["text"])
            for event in content.get("events", ()):
                self._heard(event)
        if not self._leaving:
            self.faults.append("the connection dropped")

    def _heard(self, event):
        self.last_heard = time.monotonic()
        changed = (event.get("model", {}).get("id"), event.get("attr"))
        if is_complaint := changed == (self._message_id, "text") and event["new"]:
            self.faults.append(event["new"])
        if is_complaint or event.get("attr") == "data":
            while self._waiting:
                self._waiting.pop().set_result(None)
