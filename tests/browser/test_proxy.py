"""The manual's nginx block, in front of a server with a password."""

import io
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

import driving

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
MANUAL = Path(__file__).parents[2] / "docs" / "serving.md"


@contextmanager
def nginx(folder, port, upstream):
    block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
    temporary = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port};\n"
        + block.replace("http://127.0.0.1:5006", upstream.rstrip("/"))
        + "}}"
    )
    process = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "errors.log"])
    try:
        while True:
            assert process.poll() is None, (folder / "errors.log").read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/"
    finally:
        process.terminate()
        process.wait()


@pytest.mark.walk
def test_a_student_logs_in_uploads_and_downloads_through_nginx(browser, tmp_path, rng):
    if not NGINX:
        pytest.skip("no nginx on PATH")
    port = driving.free_port()
    flags = ("--procs", 2, "--allow-origin", f"127.0.0.1:{port}", "--password", "class")
    # Larger than the 1 MB that nginx allows a request by default.
    table = pd.DataFrame(rng.normal(size=(4000, 20))).add_prefix("c").to_csv(index=False).encode()
    with driving.explorer(*flags) as server, nginx(tmp_path, port, server.url) as url:
        page = driving.Visit(browser, f"{url}?view=cells&mode=table")
        for password in ("mistyped", "class"):
            with page.page.expect_navigation():
                page.page.locator("input[type=password]").fill(password)
                page.page.keyboard.press("Enter")
        page.faults[:] = [fault for fault in page.faults if "status of 40" not in fault]
        page.says("message", "Upload")
        assert page.page.url.startswith(url)
        assert page.query()["mode"] == "table"
        page.upload("table.csv", table)
        page.until(lambda: page.text("caption"))
        assert len(pd.read_csv(io.BytesIO(page.download("Its data")))) > 1
        assert not page.faults
        page.page.close()
