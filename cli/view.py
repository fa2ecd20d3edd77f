"""`pagelens view` and `pagelens review`, which start the app."""

import getpass
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.model_choice import Models, ResultSets, open_chosen
from pagelens.cli.options import Folder, NoCache, with_settings
from pagelens.cli.terminal import showing_progress
from pagelens.components.server.launch import BUNDLED, PACKAGE, Launch
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.model_choice import ALL, whole_set
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.readers.folder import open_truth

_LOOPBACK = ("localhost", "127.0.0.1", "::1")

Port = Annotated[int | None, typer.Option(min=1, max=65535, help="By default 8501, or the next free.")]
Host = Annotated[str, typer.Option(help="The address to listen on.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]
AllowedHosts = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Another host name that visitors may use.")
]
ReadOnly = Annotated[bool, typer.Option("--read-only", help="Turn uploads and all editing off.")]
BasePath = Annotated[str, typer.Option(metavar="PATH", help="The sub-path that a proxy serves it under.")]


@with_settings
def view(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FOLDER]...", help="Benchmark folders. Without one, the bundled benchmarks."),
    ] = None,
    results: ResultSets = None,
    model: Models = None,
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
    """Open the app. It changes nothing in the folders."""
    models = _opening_models(folders or BUNDLED, results, model, settings.baseline)
    launch = Launch(tuple(folders or []), settings, read_only, not no_cache, models=models)
    _start_server(launch, host, port, allow_host or [], base_path, no_browser=no_browser)


@showing_progress()
def _opening_models(
    folders: Sequence[Path], results: list[str] | None, names: list[str] | None, baseline: str | None
) -> tuple[str, ...]:
    """The chosen models as a URL names them. One of the benchmarks must have them, and the baseline."""
    chosen: list[ModelId] = []
    errors: list[InputError] = []
    for folder in folders if results or names or baseline else ():
        try:
            benchmark, models = open_chosen(folder, results, names, baseline)
            if baseline:
                benchmark.find_model(baseline)
            chosen += models
        except InputError as error:
            errors.append(error)
    if errors and not chosen:
        raise errors[0]
    if not (results or names):
        return ()
    if not names and ALL in (results or ()) and all(model.results != ALL for model in chosen):
        return (ALL,)  # which holds for later runs too
    return tuple(dict.fromkeys(str(model) if names else whole_set(model.results) for model in chosen))


def _start_server(
    launch: Launch, host: str, port: int | None, allowed_hosts: list[str], base_path: str, *, no_browser: bool
) -> None:
    """Check what can be checked at once, and then become the server."""
    with showing_progress():
        truths = [open_truth(folder) for folder in launch.folders]
    if launch.settings != Settings():
        _check_settings(
            truths or [open_truth(folder) for folder in BUNDLED], replace(launch.settings, baseline=None)
        )
    _check_address(host, port)
    launch = replace(launch, folders=tuple(dict.fromkeys(truth.folder for truth in truths)))
    names = dict.fromkeys([*_LOOPBACK, *_own_names(host), *allowed_hosts])
    flags = [f"--server.address={host}", *(f"--server.allowedHosts={name}" for name in names)]
    if port:
        flags.append(f"--server.port={port}")
    if no_browser:
        flags.append("--server.headless=true")
    if base_path:
        flags.append(f"--server.baseUrlPath={base_path.strip('/')}")
    # Streamlit's own route for uploads cannot be turned off, only made useless.
    flags += [f"--server.maxUploadSize={1 if launch.read_only else limits.UPLOAD_BYTES // limits.MB}"]
    command = [sys.executable, "-P", "-m", "pagelens.cli.serve", "run", str(PACKAGE / "app.py"), *flags]
    environment = os.environ | launch.environment()
    if os.name == "nt":  # which has no exec: the parent would return while the server runs
        raise typer.Exit(subprocess.call(command, env=environment))
    # Ctrl-C waits while Python starts again, until `serve` can handle it.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    os.execve(sys.executable, command, environment)


@showing_progress()
def _check_settings(truths: list[AnyBenchmark], settings: Settings) -> None:
    """Raise `InputError` unless at least one of the benchmarks can be scored with these settings."""
    for truth in truths[1:]:
        with suppress(InputError):
            scoring.score(truth, settings)
            return
    scoring.score(truths[0], settings)


def _check_address(host: str, port: int | None) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port or 0), family=family).close()
    except OSError as error:
        place = f"{host}, port {port}" if port else host
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise InputError(
            f"The app cannot listen on {place}: {reason}. Choose another --host or --port."
        ) from error


def _own_names(host: str) -> list[str]:
    """The host names under which visitors can reach a server that listens on an address."""
    if host not in ("0.0.0.0", "::"):
        return [host]
    names = [host, socket.gethostname()]
    with suppress(OSError):
        name, aliases, addresses = socket.gethostbyname_ex(socket.gethostname())
        names += [name, *aliases, *addresses]
    return names


@with_settings
def review(
    folder: Folder,
    results: ResultSets = None,
    model: Models = None,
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
    models = _opening_models([folder], results, model, settings.baseline)
    launch = Launch((folder,), settings, read_only, not no_cache, reviewer.strip() or _login_name(), models)
    _start_server(launch, host, port, allow_host or [], base_path, no_browser=no_browser)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError) as error:  # a container's user may have no name
        raise InputError("This user has no login name. Give a name for the log with --as NAME.") from error
