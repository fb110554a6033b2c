"""What the serving layer adds to a bare grpcio call, and what `up` costs."""

import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import grpc
from google.protobuf.wrappers_pb2 import BytesValue

from benchmarks.harness import Report
from benchmarks.servers import Up
from stormplan.contract import Method
from stormplan.gateway.tokens import Tokens
from stormplan.service import Listener
from stormplan.serving.access import Access
from stormplan.serving.routes import Route, forwarding, typed
from stormplan.serving.server import Server
from stormplan.transport.remote import RemoteTransport

ECHO = Method("bench", "Echo", "/bench.Bench/Echo", BytesValue, BytesValue, False, False)
SERVICE_TOKEN = "benchmark"


def serve_bare(pipe: Connection) -> None:
    echo: grpc.RpcMethodHandler[BytesValue, BytesValue] = grpc.unary_unary_rpc_method_handler(
        lambda request, _: request, BytesValue.FromString, BytesValue.SerializeToString
    )
    handlers = [grpc.method_handlers_generic_handler(ECHO.full_service, {ECHO.name: echo})]
    server = grpc.server(ThreadPoolExecutor(8), handlers)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    pipe.send(f"127.0.0.1:{port}")
    pipe.recv()


def serve_ours(data: Path, behind: str | None, pipe: Connection) -> None:
    route = Route(ECHO, lambda: "viewer", typed(ECHO, lambda request, _: request), works=True)
    if behind:
        route = forwarding(ECHO, RemoteTransport(behind, SERVICE_TOKEN))
    server = Server([route], Access(Tokens(data), SERVICE_TOKEN))
    address = server.listen(Listener())
    server.start()
    pipe.send(address)
    pipe.recv()


def start(stack: ExitStack, serve: Callable[[Connection], None]) -> str:
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe()
    process = spawning.Process(target=serve, args=(theirs,))
    process.start()
    stack.callback(ours.close)
    stack.callback(process.kill)
    return str(ours.recv())


def median_ms(calls: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            for _ in range(20):
                began = time.perf_counter()
                call()
                times[name].append(time.perf_counter() - began)
    return {name: 1000 * statistics.median(each) for name, each in times.items()}


def measure_calls(report: Report, data: Path) -> None:
    with ExitStack() as stack:
        token = Tokens(data).admin()
        direct = start(stack, partial(serve_ours, data, None))
        gateway = start(stack, partial(serve_ours, data, direct))
        channel = stack.enter_context(grpc.insecure_channel(start(stack, serve_bare)))
        bare = channel.unary_unary(ECHO.path, BytesValue.SerializeToString, BytesValue.FromString)
        ours = {
            "direct": RemoteTransport(direct, token),
            "gateway": RemoteTransport(gateway, token),
        }

        def compare(size: int, rounds: int) -> dict[str, float]:
            request = BytesValue(value=bytes(size))
            calls = {name: partial(each.call, ECHO, request, "") for name, each in ours.items()}
            return median_ms({"bare": partial(bare, request), **calls}, rounds)

        small, large = compare(200, 100), compare(1 << 20, 5)
    report.figure("bare grpcio unary call, 200 bytes", small["bare"], "ms")
    report.must("added by the serving layer", small["direct"] - small["bare"], "ms", at_most=1)
    report.figure("added by it and the gateway's hop", small["gateway"] - small["bare"], "ms")
    for name, label in {"bare": "bare", "direct": "served", "gateway": "by the gateway"}.items():
        report.figure(f"1 MB each way, {label}", large[name], "ms")


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure_calls(report, Path(folder, "calls"))
        began = time.perf_counter()
        with Up(Path(folder, "up")) as up:
            report.must("up, until healthy", time.perf_counter() - began, "s", at_most=15)
            sizes = up.megabytes().values()
            report.figure(f"up, memory of {len(sizes)} processes", sum(sizes), "MB")
            began = time.perf_counter()
        report.figure("up, from SIGTERM until all have ended", time.perf_counter() - began, "s")
