"""What the web server adds to Streamlit's: our scripts, plotly.js, a guard, and warm kernels."""

import hashlib
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.web.server import server_util

import hmmviz
from hmmviz.algorithms.statistics import exact_distribution
from hmmviz.figures.layout import layout_of
from hmmviz.model.models import as_hmm
from hmmviz.text.html import document_css

FRONTEND = Path(__file__).parent / "frontend"
kernels_ready = threading.Event()


def base_path() -> str:
    """Where the app is on its server: empty, or a path that begins with a slash."""
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}" if path else ""


@cache
def assets_path() -> str:
    """It changes with the scripts and styles, so that no browser keeps old ones."""
    digest = hashlib.sha256(f"{version('plotly')} {document_css()}".encode())
    for path in sorted(FRONTEND.rglob("*.*")):
        digest.update(path.read_bytes())
    return f"{base_path()}/hmmviz-assets/{digest.hexdigest()[:10]}"


class Assets(StaticFiles):
    """Their address changes with their content, so a browser need never ask for one twice."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "max-age=31536000, immutable"
        return response


def routes() -> list[BaseRoute]:
    assets = assets_path()
    return [
        Route(f"{assets}/styles/document.css", lambda _: Response(document_css(), media_type="text/css")),
        Mount(f"{assets}/plotly", Assets(directory=str(files("plotly") / "package_data"))),
        Mount(assets, Assets(directory=FRONTEND)),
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
    _announce()
    yield


def _announce() -> None:
    """Streamlit does neither for an `st.App` whose welcome message, with its advert, is off."""
    address = server_util.get_url(server_util.get_display_address(st.get_option("server.address") or "localhost"))
    print(f"hmmviz is at {address}. Stop it with Ctrl+C.", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _warm_up() -> None:
    """Compile the kernels, or load them from the disk cache, while the browser is still loading."""
    model = as_hmm(hmmviz.example("lunch"))
    observations = "Burger Soda"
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
