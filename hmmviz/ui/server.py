"""What the web server adds to Streamlit's: our scripts, plotly.js, a guard, and warm kernels."""

import hashlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

import hmmviz
from hmmviz.algorithms.statistics import exact_distribution
from hmmviz.figures.layout import layout_of
from hmmviz.model.models import as_hmm

FRONTEND = Path(__file__).parent / "frontend"
kernels_ready = threading.Event()


def base_path() -> str:
    """Where the app is on its server: empty, or a path that begins with a slash."""
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}" if path else ""


@cache
def assets_path() -> str:
    """It changes with the scripts, so that no browser keeps old ones."""
    content = b"".join(path.read_bytes() for path in sorted(FRONTEND.glob("*.js"))) + version("plotly").encode()
    parts = (st.get_option("server.baseUrlPath").strip("/"), "hmmviz-assets", hashlib.sha256(content).hexdigest()[:10])
    return "/" + "/".join(filter(None, parts))


def routes() -> list[Mount]:
    return [
        Mount(f"{assets_path()}/plotly", StaticFiles(directory=str(files("plotly") / "package_data"))),
        Mount(assets_path(), StaticFiles(directory=FRONTEND)),
    ]


class SameOriginOnly:
    """Refuses other sites' pages. Streamlit would ask an outside service for its own address before refusing them."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope["type"] != "lifespan" else Headers()
        if "origin" not in headers or urlsplit(headers["origin"]).netloc == headers.get("host"):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse("Other sites may not use this app.", 403)(scope, receive, send)


def middleware() -> list[Middleware]:
    return [Middleware(SameOriginOnly)]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def _warm_up() -> None:
    """Compile the kernels, or load them from the disk cache, while the browser is still loading."""
    model, observations = as_hmm(hmmviz.example("lunch")), "Burger Soda"
    try:
        hmmviz.log_likelihoods(model, observations)
        hmmviz.viterbi(model, observations)
        hmmviz.sample(model, length=2)
        exact_distribution(model, "symbol", 2)
        layout_of(model)
    finally:
        kernels_ready.set()
    hmmviz.posterior(model, observations)
    hmmviz.baum_welch(model, observations, 1)
    hmmviz.state_forecast(model, 1)
