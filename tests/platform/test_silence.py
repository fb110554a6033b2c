"""Processes that live and give no answer."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from google.protobuf.wrappers_pb2 import StringValue

from benchmarks.servers import eventually
from stormplan.contract import Method
from stormplan.errors import Unavailable
from stormplan.transport.remote import RemoteTransport

pytestmark = pytest.mark.slow
ASK = Method("peer", "Ask", "/test.Peer/Ask", StringValue, StringValue, False, False)
PEER = """
import ctypes, os, signal, sys
from pathlib import Path
from stormplan.gateway.tokens import Tokens
from stormplan.service import Listener
from stormplan.serving.access import Access
from stormplan.serving.routes import Route, typed
from stormplan.serving.server import Server
from tests.platform.test_silence import ASK

def answer(request, call):
    if request.value == "pause":
        os.kill(os.getpid(), signal.SIGSTOP)
    ctypes.PyDLL(None).sleep(8)  # holds Python's lock
    return request

route = Route(ASK, lambda: "viewer", typed(ASK, answer))
server = Server([route], Access(Tokens(Path(sys.argv[1])), "s"))
address = server.listen(Listener())
server.start()
print(address, flush=True)
sys.stdin.read()
"""
FULL_DISK = """
import sys
from contextlib import closing, suppress
import pytest
from benchmarks.servers import Server, eventually
from drill import isolation
from stormplan.bus import Outgoing
from stormplan.bus.jetstream import JetStreamBus
from stormplan.bus.topology import Tuning
from stormplan.errors import Unavailable
from stormplan.serving import liveness

def stores(id):
    with suppress(Unavailable):
        bus.publish([Outgoing("documents", bytes(50_000), id)])
        return True

isolation.isolate()
if not isolation.isolated():
    sys.exit(77)
with isolation.scratch() as (folder, _):
    with Server("nats", disk := isolation.disk(folder / "disk", 8)) as nats:
        bus = JetStreamBus(nats.url, "sender", tuning=Tuning(publish_patience=0))
        probe = liveness.nats(bus.connection, disk)
        eventually(lambda: stores("before"))
        with isolation.filled(disk):
            assert not stores("during")
            with pytest.raises(liveness.Broken):
                eventually(lambda: probe() and False)
            nats.kill()
            nats.start()
        eventually(lambda: stores("after"))
        assert bus.lags()["documents", "extractor"] == 2
"""
ROOT = Path(__file__).parents[2]


def test_a_call_to_a_paused_peer_fails_and_one_to_a_busy_peer_does_not(tmp_path):
    def ask(what):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with ExitStack() as stack:
            command = [sys.executable, "-c", PEER, tmp_path]
            peer = stack.enter_context(subprocess.Popen(command, cwd=ROOT, **pipes))
            stack.callback(peer.kill)
            with closing(RemoteTransport({"peer": peer.stdout.readline().strip()}, "s")) as peers:
                peers.timeout = 25 if what == "pause" else None
                return peers.call(ASK, StringValue(value=what), "").value

    with ThreadPoolExecutor() as pool:
        paused, busy = pool.submit(ask, "pause"), pool.submit(ask, "work")
    assert isinstance(paused.exception(), Unavailable)
    assert busy.result() == "work"


def test_up_restarts_what_hangs_and_status_names_it_meanwhile(up):
    deployment = up(None, "--only", "cloner", "--hung-after", "5")
    hung = deployment.pause("cloner", "nats", "redis")
    states = deployment.client.gateway.status().services
    assert {name for name, state in states.items() if state != "serving"} == set(hung)
    eventually(lambda: not hung.items() & deployment.pids.items())
    deployment.wait_until_healthy()


def test_nats_is_found_broken_by_a_full_disk_and_stores_again_though_restarted_on_it():
    status = subprocess.run([sys.executable, "-c", FULL_DISK], cwd=ROOT, timeout=300).returncode
    if status == 77:
        pytest.skip("a small disk needs root")
    assert status == 0
