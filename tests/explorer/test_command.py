import socket

import psutil
import pytest

import driving
from infotiles_explorer.cli import main


def test_it_listens_on_loopback_alone():
    with driving.explorer() as server:
        sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--data", "nowhere"], "nowhere does not exist"), (["--port", "many"], "--port"), (["dance"], "dance")],
)
def test_bad_input_is_one_line_and_status_2(arguments, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    "command",
    [
        "study --out a.svg",
        "bank in.csv --out a.svg",
        "bank in.csv --features a.PNG",
        "train in.csv --report a.pdf",
        "predict model.json in.csv --out a.svg",
    ],
)
def test_text_is_not_written_under_a_pictures_name(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        main(command.split())
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{command.split()[-2]} writes" in line
    assert "SVG button" in line
    assert not list(tmp_path.iterdir())


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with pytest.raises(SystemExit, match="2"):
            main(["--no-browser", "--port", port])
    assert f"cannot listen on 127.0.0.1:{port}" in capsys.readouterr().err
