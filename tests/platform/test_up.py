"""`stormplan up` and `serve` as real processes."""

import json
import os
import signal
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from ssl import create_default_context
from types import SimpleNamespace

import grpc
import pytest

import stormplan
from benchmarks.servers import eventually
from stormplan import catalog
from stormplan.errors import Unavailable
from stormplan.folder import locked, running, write_private
from stormplan.serving import servers, supervisor

pytestmark = pytest.mark.slow
SMALL = ("--only", "gateway")


def groups_of(pids):
    return {os.getpgid(pid) for pid in pids}


def alive(groups):
    listed = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat="], text=True)
    rows = [line.split() for line in listed.splitlines()]
    return [group for group, state in rows if int(group) in groups and state[0] != "Z"]


def command(*arguments, **options):
    words = [sys.executable, "-m", "stormplan", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, timeout=120, **options)


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
        "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem", folder / "key.pem"


def test_up_names_every_process_and_status_finds_them_serving(deployment, cli, monkeypatch):
    everything = {*catalog.manifests(), "nats", "redis"}
    assert set(deployment.said["pids"]) == everything
    assert "console" in deployment.said
    by_folder = cli("status", "--data", deployment.data, "--json")
    monkeypatch.setenv("STORMPLAN_TOKEN", deployment.token)
    for ran in (by_folder, cli("status", "--server", deployment.server, "--json")):
        status = json.loads(ran.stdout)
        assert status["services"] == dict.fromkeys(everything, "serving")
        assert set(status["messages"]) >= {"accepted", "processed", "dead"}


def test_a_second_up_on_the_folder_is_refused(deployment):
    second = command("up", "--data", deployment.data)
    assert second.returncode == 2
    assert "already up on this folder" in second.stderr
    assert deployment.client.gateway.status().healthy


def test_no_process_is_left_by_a_kill_or_a_signal_and_the_address_and_token_last(up):
    first = up(None, *SMALL)
    groups = groups_of(first.pids.values())
    assert running(first.data)
    first.process.kill()
    first.process.wait()
    assert not running(first.data)
    second = up(first.data, *SMALL)
    eventually(lambda: not alive(groups))
    assert (second.server, second.token) == (first.server, first.token)

    groups = groups_of(second.pids.values())
    with pytest.raises(Unavailable, match="desk service is not part of this deployment"):
        second.client.desk.documents()
    second.process.send_signal(signal.SIGINT)
    assert second.process.wait() == 0
    assert not alive(groups)


def test_what_a_dead_child_started_ends_with_it_and_the_child_comes_back(tmp_path):
    log = tmp_path / "child.log"
    with locked(tmp_path / "run/lock") as lock:
        script = ["sh", "-c", "sleep 600 & echo started; wait"]
        child = supervisor.Child("child", script, os.environ, log, lock)
        eventually(log.read_text)
        groups = groups_of([child.pid])
        os.kill(child.pid, signal.SIGKILL)
        eventually(child.tend)
        eventually(lambda: not alive(groups))
        eventually(lambda: log.read_text().split() == ["started", "started"])
        supervisor.stop([child], 1)


def test_a_child_that_cannot_be_started_again_is_tried_later(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "_MAX_DELAY", 0.05)
    (program := tmp_path / "program").symlink_to("/bin/sh")
    with locked(tmp_path / "run/lock") as lock:
        child = supervisor.Child("child", [program], os.environ, tmp_path / "log", lock)
        program.unlink()
        eventually(lambda: child.status is not None)
        for _ in range(5):
            assert not child.tend()
            time.sleep(0.05)
        program.symlink_to("/bin/sh")
        assert eventually(child.tend) == "ended with status 0"
        supervisor.stop([child], 1)


def test_a_port_that_was_chosen_and_is_not_open_yet_is_not_chosen_again(monkeypatch):
    port = next(servers.free_ports())
    monkeypatch.setattr(servers, "_PORTS", [port] * 1000)
    assert servers.is_free(port)
    assert list(servers.free_ports()) == []


def test_a_file_that_cannot_be_written_leaves_no_draft(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(IsADirectoryError):
        write_private(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_a_long_log_is_set_aside(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_LOG_BYTES", 3)
    log = tmp_path / "child.log"
    with locked(tmp_path / "run/lock") as lock:
        child = supervisor.Child(
            "child", ["sh", "-c", "echo long; sleep 600"], os.environ, log, lock
        )
        eventually(log.read_text)
        child.tend()
        child.finish(time.monotonic())
    assert (log.read_text(), (tmp_path / "child.1.log").read_text()) == ("", "long\n")


def test_a_missing_server_is_named_with_its_install_command(tmp_path):
    absent = {"STORMPLAN_REDIS_SERVER": str(tmp_path / "redis-server")}
    ran = command("up", "--data", tmp_path, env=os.environ | absent)
    assert ran.returncode == 2
    assert "redis-server is not installed; run `apt install redis-server`" in ran.stderr


def test_a_service_that_cannot_start_ends_up_with_its_reason(tmp_path):
    ran = command("up", "--data", tmp_path, *SMALL, env=os.environ | {"STORMPLAN_WORKERS": "0"})
    assert ran.returncode == 2
    assert "gateway did not start: Invalid value for '--workers'" in ran.stderr
    with locked(tmp_path / "run/children.lock", wait=False):
        assert not running(tmp_path)


@pytest.mark.parametrize("words", [["up"], ["serve", "gateway"]])
def test_listening_beyond_loopback_needs_tls(cli, tmp_path, words):
    ran = cli(*words, "--data", tmp_path, "--host", "0.0.0.0")
    assert (ran.returncode, "needs TLS" in ran.stderr) == (2, True)
    ran = cli(*words, "--data", tmp_path, "--tls-cert", __file__, "--tls-key", __file__)
    assert (ran.returncode, "not a PEM certificate" in ran.stderr) == (2, True)


def test_with_tls_only_a_client_that_trusts_the_certificate_is_served(up, certificate):
    cert, key = certificate
    secure = up(None, *SMALL, "--metrics", f"--tls-cert={cert}", f"--tls-key={key}")
    with pytest.raises(Unavailable):
        secure.client.gateway.status()
    with stormplan.connect(secure.server, token=secure.token, ca=cert) as sp:
        assert sp.gateway.status().healthy
    (target,) = json.loads((secure.data / "run/metrics.json").read_bytes())
    https = urllib.request.HTTPSHandler(context=create_default_context(cafile=cert))
    opener = urllib.request.build_opener(https, urllib.request.ProxyHandler({}))
    with opener.open(f"https://{target['targets'][0]}/metrics") as page:
        metrics = page.read().decode()
    assert 'stormplan_lag{service="extractor",subject="documents"} 0.0' in metrics
    assert "stormplan_bus_connected 1.0" in metrics
    assert "stormplan_serving 1.0" in metrics


def test_a_service_runs_alone_logs_json_exports_spans_and_ends_on_sigterm(tmp_path, collector):
    settings = {"STORMPLAN_DATA": str(tmp_path), "STORMPLAN_PORT": "0"}
    settings["OTEL_EXPORTER_OTLP_ENDPOINT"] = f"http://{collector.address}"
    with subprocess.Popen(
        [sys.executable, "-m", "stormplan", "serve", "desk"],
        stderr=subprocess.PIPE,
        env=os.environ | settings,
    ) as process:
        try:
            address = next(
                log["address"] for log in map(json.loads, process.stderr) if "address" in log
            )
            token = Path(tmp_path, "secrets/admin-token").read_text()
            with stormplan.connect(address, token=token) as sp:
                assert sp.desk.documents() == []
        finally:
            process.terminate()
        assert json.loads(process.stderr.readlines()[-1])["message"] == "stopped"
    assert process.returncode == 0
    assert b"stormplan.v1.Desk/ListDocuments" in b"".join(collector.requests)


@pytest.fixture
def collector():
    """An OTLP collector that keeps what it is sent."""
    requests = []
    export = grpc.unary_unary_rpc_method_handler(lambda request, _: requests.append(request) or b"")
    service = "opentelemetry.proto.collector.trace.v1.TraceService"
    handler = grpc.method_handlers_generic_handler(service, {"Export": export})
    server = grpc.server(ThreadPoolExecutor(1), [handler])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    yield SimpleNamespace(address=f"127.0.0.1:{port}", requests=requests)
    server.stop(0)
