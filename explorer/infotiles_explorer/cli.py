"""The `infotiles` command."""

import atexit
import gc
import io
import sys
import warnings
from pathlib import Path
from typing import Any

import click

import infotiles as it

from .commands.bank import bank
from .commands.compare import compare
from .commands.embed import embed
from .commands.kl import kl
from .commands.lags import lags
from .commands.mi import mi
from .commands.predict import predict
from .commands.select import select
from .commands.signals import signal_options
from .commands.site import key, lessons_option, site
from .commands.study import study
from .commands.train import train


@click.group(
    commands=[bank, compare, embed, key, kl, lags, mi, predict, select, site, study, train],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--port", type=click.IntRange(0, 65535), help="Port to serve on.  [default: 5006, or a free one]"
)
@click.option("--address", default="127.0.0.1", show_default=True, help="Address to listen on.")
@click.option("--allow-origin", multiple=True, metavar="HOST[:PORT]", help="Another name that visitors use.")
@click.option("--procs", type=click.IntRange(1, 64), default=1, help="Server processes, for a class.")
@click.option("--password", envvar="INFOTILES_PASSWORD", show_envvar=True, help="Ask visitors for this.")
@click.option(
    "--upload-memory",
    type=click.IntRange(min=100),
    metavar="MB",
    help="Memory for uploads in each process; a page may take half.  [default: 2000]",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--data", type=click.Path(path_type=Path), help="Labelled recordings for the bank and tiles views."
)
@lessons_option
@signal_options
@click.version_option(package_name="infotiles")
@click.pass_context
def command(
    context: click.Context,
    port: int | None,
    address: str,
    allow_origin: tuple[str, ...],
    procs: int,
    password: str | None,
    upload_memory: int | None,
    no_browser: bool,
    data: Path | None,
    lessons: Path | None,
    **reading: Any,
) -> None:
    """Open the explorer, or run a command."""
    given = [name for name, value in reading.items() if value not in (None, ())]
    if given and (context.invoked_subcommand or not data):
        raise it.InputError(f"--{given[0].replace('_', '-')} goes with --data, or after the command's name")
    if context.invoked_subcommand == "site" and (data or lessons):
        raise it.InputError("--data and --lessons go after the command's name")
    if context.invoked_subcommand is None:
        from .reports.recordings import read  # NumPy would slow down --help.

        served = {data.resolve().name: read(data, **reading)} if data else {}
        from .runtime.compiling import start_compiling

        start_compiling()
        from .runtime.memory import BUDGET
        from .shell.server import serve  # Slow to import, so only once the input is known to be good.

        BUDGET.megabytes = upload_memory or BUDGET.megabytes
        serve(served, lessons, address, port, allow_origin, procs, password, open_browser=not no_browser)


def main(arguments: list[str] | None = None) -> None:
    # Searching the libraries' many objects for garbage would take a tenth of a short command's time.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    # A name that the terminal cannot show must not end the command.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_: f"infotiles: warning: {message}\n"
    try:
        command.main(arguments, "infotiles", standalone_mode=False)
    except (it.InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"infotiles: {' '.join(message.split())}", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
