"""The `hmmviz` command."""

import argparse
import ipaddress
import os
from collections.abc import Sequence
from pathlib import Path

from hmmviz.files.model_file import load_work
from hmmviz.model.errors import InputError
from hmmviz.ui.session.address import START_FILE_VARIABLE


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="hmmviz", description="Explore hidden Markov models in the browser.")
    parser.add_argument("model_file", nargs="?", type=Path, metavar="MODEL_FILE", help="a model file to open")
    parser.add_argument(
        "--port", type=int, metavar="N", help="the port to listen on (default: the first free from 8501)"
    )
    parser.add_argument("--host", metavar="ADDRESS", help="serve a class at this address of this computer")
    options = parser.parse_args(arguments)
    if options.port is not None and not 0 < options.port < 65536:
        parser.error("the port must be from 1 to 65535")
    if options.model_file:
        try:
            load_work(options.model_file)
        except InputError as error:
            parser.error(str(error))
        os.environ[START_FILE_VARIABLE] = str(options.model_file.resolve())
    flags = [f"--server.port={options.port}"] if options.port else []
    if options.host:
        flags += host_flags(options.host)
        print(who_can_reach(options.host), flush=True)

    from streamlit.web import cli

    cli.main(["run", str(_app_script()), *flags], prog_name="hmmviz")


def _app_script() -> Path:
    """A wheel carries the app inside the package; a checkout has it beside it."""
    package = Path(__file__).parent
    return package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        return None


def host_flags(host: str) -> list[str]:
    address = _address(host)
    if address and address.is_unspecified:
        # A browser address also keeps Streamlit from asking an outside service for this computer's.
        return [f"--server.address={host}", "--server.allowedHosts=*", "--browser.serverAddress=localhost"]
    return [f"--server.address={host}", *(f"--server.allowedHosts={name}" for name in (host, "localhost"))]


def who_can_reach(host: str) -> str:
    address = _address(host)
    if address and address.is_loopback:
        return f"Only this computer can reach {host}. For a class, give its address on the class's network."
    where = "any address of this computer" if address and address.is_unspecified else host
    return (
        f"Anyone who can reach {where} can use the app, with no password and no encryption. "
        "Each visitor works on a copy of their own, and none can read this computer's files."
    )
