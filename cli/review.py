"""`pagelens review`"""

import getpass
from typing import Annotated

import typer

from pagelens.cli.options import Folder, NoCache, with_settings
from pagelens.cli.view import AllowedHosts, BasePath, Host, NoBrowser, Port, ReadOnly, start_server
from pagelens.components.server.launch import Launch
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.settings import Settings


@with_settings
def review(
    folder: Folder,
    reviewer: Annotated[
        str, typer.Option("--as", metavar="NAME", help="The name in the log. By default, your login name.")
    ] = "",
    port: Port = None,
    host: Host = "127.0.0.1",
    no_browser: NoBrowser = False,
    allow_host: AllowedHosts = None,
    read_only: ReadOnly = False,
    no_cache: NoCache = False,
    base_path: BasePath = "",
    *,
    settings: Settings,
) -> None:
    """Open the app with editing on. Corrections are appended to the folder's corrections.jsonl."""
    launch = Launch((folder,), settings, read_only, not no_cache, reviewer.strip() or _login_name())
    start_server(launch, host, port, allow_host or [], base_path, no_browser=no_browser)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError) as error:  # a container's user may have no name
        raise InputError("This user has no login name. Give a name for the log with --as NAME.") from error
