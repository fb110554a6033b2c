"""`stormplan serve` and `stormplan up`."""

import faulthandler
import logging
import os
import signal
import sys
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Annotated, Any, Literal

import typer

from stormplan.cli import Data, Json, print_json
from stormplan.errors import BadInput, StormplanError
from stormplan.folder import ADMIN_TOKEN, data_folder, setting
from stormplan.gateway import GATEWAY
from stormplan.gateway.tokens import Tokens
from stormplan.service import Listener
from stormplan.serving.servers import LOOPBACK
from stormplan.serving.signals import stop_on_signals

log = logging.getLogger(__name__)
DEFAULT_PORT = 50051


def _option(name: str, help: str, **more: Any) -> Any:
    variable = f"STORMPLAN_{name.upper().replace('-', '_')}"
    return typer.Option(f"--{name}", envvar=variable, help=help, **more)


def _port(name: str, help: str) -> Any:
    return _option(name, help, min=0, max=65535, metavar="PORT")


Host = Annotated[str, _option("host", "The address to listen on; any but loopback needs TLS.")]
Cert = Annotated[Path | None, _option("tls-cert", "The server's certificate chain, as PEM.")]
Key = Annotated[Path | None, _option("tls-key", "The certificate's private key, as PEM.")]


def serve(
    name: Annotated[str, typer.Argument(help="A service, or `all` for all in one process.")],
    data: Data = None,
    host: Host = LOOPBACK,
    port: Annotated[int | None, _port("port", f"For gRPC: {DEFAULT_PORT}, or 0 for any.")] = None,
    tls_cert: Cert = None,
    tls_key: Key = None,
    loopback_port: Annotated[
        int | None, _port("loopback-port", "For gRPC from this host, without TLS.")
    ] = None,
    http_port: Annotated[int | None, _port("http-port", "For the service's web pages.")] = None,
    http_cert: Annotated[Path | None, _option("http-cert", "Another chain, for those.")] = None,
    http_key: Annotated[Path | None, _option("http-key", "That chain's private key.")] = None,
    metrics_port: Annotated[int | None, _port("metrics-port", "For Prometheus.")] = None,
    peers: Annotated[str, _option("peers", "The other services: desk=HOST:PORT,...")] = "",
    workers: Annotated[int | None, _option("workers", "Calls that run at once.", min=1)] = None,
    queue: Annotated[int, _option("queue", "Calls that may wait.", min=0)] = 128,
    drain: Annotated[float, _option("drain", "Seconds to finish after SIGTERM.", min=0)] = 10,
    nats_replicas: Annotated[
        int, _option("nats-replicas", "Copies of each new stream.", min=1, max=5)
    ] = 1,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        _option("log-level", "`debug` logs every call.", case_sensitive=False),
    ] = "info",
) -> None:
    from stormplan import telemetry
    from stormplan.serving import memory
    from stormplan.serving.node import Node, Settings

    memory.share_one_heap()
    root, public = data or data_folder(), Listener(host, DEFAULT_PORT, tls_cert, tls_key)

    def on(port: int | None) -> Listener | None:
        return None if port is None else replace(public, port=port)

    inside = None if loopback_port is None else Listener(LOOPBACK, loopback_port)
    http = on(http_port)
    if http and (http_cert or http_key):
        http = replace(http, cert=http_cert, key=http_key)
    settings = Settings(
        root=root,
        listeners=[listener for listener in (on(port), inside) if listener] or [public],
        http=http,
        metrics=on(metrics_port),
        peers=_peers(peers),
        workers=workers,
        queue=queue,
        grace=drain,
        replicas=nats_replicas,
    )
    node = Node(name, settings)
    stop = stop_on_signals()
    faulthandler.register(signal.SIGUSR1, 2)
    telemetry.start(name, log_level)
    if name == GATEWAY or setting("service_token") is None:
        Tokens(root).admin()
        log.info("the admin's token is in %s", root / ADMIN_TOKEN)
    try:
        with node.serving():
            node.start_work()
            log.info("serving", extra={"fields": {"address": node.addresses[0]}})
            while not stop.wait(5):
                node.check()
                memory.trim()
    except StormplanError:
        raise
    except Exception as error:
        log.exception("%r", error)
        raise typer.Exit(1) from error
    log.info("stopped")
    telemetry.flush()
    # A handler that ignored the end of its call must not keep the process alive.
    os._exit(0)


def up(
    data: Data = None,
    host: Host = LOOPBACK,
    port: Annotated[int, _port("port", "For gRPC; by default the last one, or any.")] = 0,
    tls_cert: Cert = None,
    tls_key: Key = None,
    http_port: Annotated[int, _port("http-port", "For the console, likewise.")] = 0,
    only: Annotated[str, _option("only", "Run only these services: desk,extractor")] = "",
    metrics: Annotated[bool, _option("metrics", "Serve metrics for Prometheus.")] = False,
    hung_after: Annotated[
        float, _option("hung-after", "Seconds of silence before a restart.", min=1)
    ] = 30,
    demo: Annotated[bool, typer.Option("--demo", help="Open on an invented drill.")] = False,
    json: Json = False,
) -> None:
    from stormplan.serving.deployment import Deployment

    listener = Listener(host, port, tls_cert, tls_key)
    stop = stop_on_signals()
    with ExitStack() as stack:
        if demo and data is None:
            data = Path(stack.enter_context(TemporaryDirectory(prefix="stormplan-demo-")))
        deployment = Deployment(data or data_folder(), listener, _items(only), http_port, metrics)
        stack.enter_context(deployment.running())
        status = deployment.wait_until_healthy(stop)
        if status is None:
            return
        if demo:
            from stormplan.serving.demo import Demo

            replay = Demo(stack.enter_context(deployment.connect()))
            replay.stage()
            Thread(target=replay.play, args=(stop,), daemon=True).start()
        address, root = deployment.address, deployment.root
        if json:
            line = {"server": address, "token": deployment.token, "pids": deployment.pids}
            print_json({"console": None, **status.links, **line})
        else:
            lines = {"server": address, **status.links, "token": root / ADMIN_TOKEN}
            print("stormplan is up. Ctrl-C stops it.")
            for label, value in (lines | {"logs": root / "logs"}).items():
                print(f"  {label:<9}{value}", flush=True)
        deployment.supervise(stop, _tell, hung_after)


def _tell(news: str) -> None:
    with suppress(OSError):
        print(f"stormplan: {news}", file=sys.stderr, flush=True)


def _items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _peers(text: str) -> dict[str, str]:
    pairs = [item.partition("=") for item in _items(text)]
    if not all(address for _, _, address in pairs):
        raise BadInput(f"--peers is {text!r}; write it as desk=HOST:PORT,planner=HOST:PORT")
    return {name: address for name, _, address in pairs}
