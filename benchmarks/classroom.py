"""Thirty visitors on one server over loopback, each speaking Streamlit's protocol; and a million-base upload."""

import asyncio
import json
import random
import time
from typing import Any

import numpy as np
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import hmmviz
from benchmarks.timing import report, report_memory
from hmmviz.examples import load_example
from hmmviz.files.link import to_link
from hmmviz.text.numbers import show
from tests.browser.driver import Visitor, chromium, serve

VISITORS, EDITS, PAUSE = 30, 20, 3.0


def connect(address: str) -> Any:
    return websockets.connect(address.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None)


async def run(socket: Any, message: BackMsg) -> dict[str, tuple[str, str, str]]:
    """Each component's id, fragment and data after one run of the script."""
    await socket.send(message.SerializeToString())
    components = {}
    while (reply := ForwardMsg.FromString(await socket.recv())).WhichOneof("type") != "script_finished":
        element = reply.delta.new_element
        assert not element.HasField("exception"), element.exception.message
        if element.HasField("bidi_component"):
            component = element.bidi_component
            components[component.component_name] = component.id, reply.delta.fragment_id, component.json
    return components


async def visitor(address: str, number: int, edits: int, pause: float) -> list[float]:
    """Milliseconds to answer each edit. Every visitor types other values, and must get their own likelihood."""
    times, rng = [], random.Random(number)
    await asyncio.sleep(rng.random() * pause)
    async with connect(address) as socket:
        message = BackMsg()
        message.rerun_script.SetInParent()
        widget, message.rerun_script.fragment_id, _ = (await run(socket, message))["hmmviz_grid"]
        state = message.rerun_script.widget_states.widgets.add(id=widget)
        for edit in range(1, edits + 1):
            await asyncio.sleep(pause * rng.uniform(0.9, 1.1))
            value = rng.randrange(1, 1000) / 1000
            event = {"id": edit, "type": "type", "table": "initial", "row": 0, "column": 0, "text": str(value)}
            state.json_value = json.dumps({"events": {"client": "bench", "list": [event]}})
            start = time.perf_counter()
            board = (await run(socket, message))["hmmviz_board"][2]
            times.append(1000 * (time.perf_counter() - start))
            own = hmmviz.example("lunch").replace(initial=[value, 1 - value])
            assert show(hmmviz.forward(own, "B I S").probability) in board
    return times


async def whole_class(address: str, server: psutil.Process) -> None:
    await visitor(address, -1, 100, 0.03)
    alone = await visitor(address, -2, 40, 0.5)
    crowd = asyncio.gather(*(visitor(address, number, EDITS, PAUSE) for number in range(VISITORS)))
    await asyncio.sleep(EDITS * PAUSE / 3)
    early = server.memory_info().rss
    times = np.concatenate(await crowd)
    work = f"{VISITORS} visitors, 95th percentile"
    report(work, np.quantile(times, 0.95), "a lone visitor's", np.quantile(alone, 0.95), 3, at_most=True)
    report_memory(f"{VISITORS} visitors, over the last 40 s", (server.memory_info().rss - early) / 1e6, 20)


async def beside_a_long_job(address: str) -> None:
    alone = await visitor(address, -3, 30, 0.3)
    view = {"learn.data": "sampled", "learn.length": 1_000_000, "learn.start": "random", "learn.converge": False}
    async with connect(address) as socket:
        message = BackMsg()
        message.rerun_script.page_name = "learn"
        message.rerun_script.query_string = f"m={to_link(load_example('casino').work, view)}"
        assert "Training" in (await run(socket, message))["hmmviz_board"][2]
        times = await visitor(address, -4, 30, 0.3)
        assert "Training" in (await run(socket, message))["hmmviz_board"][2]
    report(
        "A visitor beside another's long training, median", np.median(times), "alone", np.median(alone), 3, at_most=True
    )


def million_bases(address: str, server: psutil.Process) -> None:
    bases = "".join(random.Random(1).choices("ACGT", k=1_000_000))
    fasta = ">one million\n" + "\n".join(bases[n : n + 70] for n in range(0, len(bases), 70))
    with chromium() as browser:
        user = Visitor(browser, address).open("gc-content")
        before = peak = server.memory_info().rss
        user.press("Open")
        user.page.locator("input[type=file]").set_input_files(
            {"name": "a.fa", "mimeType": "text/plain", "buffer": fasta.encode()}
        )
        deadline = time.monotonic() + 60
        while not user.page.get_by_text("of 1,000,000").count():
            assert time.monotonic() < deadline
            peak = max(peak, server.memory_info().rss)
        report_memory("A 1,000,000-base FASTA file, decoded and drawn", (peak - before) / 1e6, 500)


def main() -> None:
    with serve() as (address, process):
        asyncio.run(whole_class(address, psutil.Process(process.pid)))
        million_bases(address, psutil.Process(process.pid))
        asyncio.run(beside_a_long_job(address))
