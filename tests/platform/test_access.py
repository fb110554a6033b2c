"""What a deployment refuses, on every port and method that it has."""

import asyncio
import stat
import sys
from pathlib import Path

import grpc
import nats
import psutil
import pytest
import redis
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

import stormplan
from stormplan import catalog
from stormplan.caller import ROLES
from stormplan.errors import Unauthenticated
from stormplan.gateway.tokens import Tokens

pytestmark = pytest.mark.slow
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


class Bearing(grpc.StreamStreamClientInterceptor):
    def __init__(self, token):
        self._metadata = [("authorization", f"Bearer {token}")]

    def intercept_stream_stream(self, proceed, details, requests):
        return proceed(details._replace(metadata=self._metadata), requests)


@pytest.fixture(scope="module")
def methods(deployment):
    """Each port's channel with each of its methods but health, as reflection lists them."""
    found, channels = [], []
    for name in catalog.manifests():
        channels.append(channel := grpc.insecure_channel(f"127.0.0.1:{deployment.ports[name]}"))
        reflection = ProtoReflectionDescriptorDatabase(
            grpc.intercept_channel(channel, Bearing(deployment.token))
        )
        pool = DescriptorPool(reflection)
        services = set(reflection.get_services())
        assert {f"stormplan.v1.{name.title()}", "grpc.health.v1.Health"} <= services
        found += [
            (channel, f"/{service}/{method.name}")
            for service in services - {"grpc.health.v1.Health"}
            for method in pool.FindServiceByName(service).methods
        ]
    yield found
    for channel in channels:
        channel.close()


def answer(channel, path, token):
    metadata = [("authorization", f"Bearer {token}")] if token else []
    call = channel.stream_stream(path)(iter([b""]), timeout=60, metadata=metadata)
    with pytest.raises(grpc.RpcError) as raised:
        next(call)
    return raised.value.code()


def test_every_method_refuses_no_token_a_wrong_one_and_a_revoked_one(deployment, methods):
    revoked = deployment.client.gateway.create_token("dismissed", "admin").secret
    deployment.client.gateway.revoke_token("dismissed")
    for channel, path in methods:
        for token in (None, "sp_wrong", revoked):
            assert answer(channel, path, token) == grpc.StatusCode.UNAUTHENTICATED, path


def test_every_method_refuses_each_role_below_its_own(deployment, methods, local):
    needs = {
        handler.method.path: handler.role
        for name in catalog.manifests()
        for handler in local.transport.service(name).handlers.values()
    }
    needs["/stormplan.v1.Monitor/Report"] = "admin"
    needs["/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"] = "viewer"
    assert {path for _, path in methods} == set(needs)
    tokens = Tokens(deployment.data)
    secrets = {r: tokens.create(f"some {r}", r, ["x"] * (r == "agency")).secret for r in ROLES}
    for channel, path in methods:
        for role in ROLES[: ROLES.index(needs[path])]:
            assert answer(channel, path, secrets[role]) == grpc.StatusCode.PERMISSION_DENIED, path


def test_health_needs_no_token(methods):
    for channel in {channel for channel, _ in methods}:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health_pb2.HealthCheckResponse.SERVING


@pytest.mark.parametrize("port", ["gateway", "desk"])
def test_revoking_ends_a_watch(deployment, port):
    token = deployment.client.gateway.create_token("watcher", "viewer").secret
    with stormplan.connect(f"127.0.0.1:{deployment.ports[port]}", token=token) as sp:
        notices = sp.desk.watch()
        next(notices)
        deployment.client.gateway.revoke_token("watcher")
        with pytest.raises(Unauthenticated):
            list(notices)


def test_nats_and_redis_refuse_a_client_with_no_password(deployment):
    async def ignore(error):
        pass

    url = f"nats://127.0.0.1:{deployment.ports['nats']}"
    with pytest.raises(nats.errors.Error, match="Authorization Violation"):
        asyncio.run(nats.connect(url, allow_reconnect=False, error_cb=ignore, connect_timeout=60))
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", deployment.ports["redis"], retry=None).ping()


@on_linux
def test_secrets_are_only_in_files_of_mode_600(deployment):
    names = ("admin-token", "service-token", "nats-password", "redis-password")
    secrets = [deployment.secret(name).encode() for name in names]
    for path in deployment.data.rglob("*"):
        if path.parent.name == "secrets":
            assert stat.S_IMODE(path.stat().st_mode) == 0o600
        elif path.is_file():
            assert not any(secret in path.read_bytes() for secret in secrets), path
    for pid in deployment.pids.values():
        shown = b"".join(
            Path(f"/proc/{pid}/{part}").read_bytes() for part in ("cmdline", "environ")
        )
        assert not any(secret in shown for secret in secrets)


def test_nothing_listens_but_on_loopback_at_the_recorded_ports(deployment):
    listening = [
        connection.laddr
        for pid in deployment.pids.values()
        for connection in psutil.Process(pid).net_connections("tcp")
        if connection.status == psutil.CONN_LISTEN
    ]
    assert {host.removeprefix("::ffff:") for host, _ in listening} == {"127.0.0.1"}
    needed = {deployment.ports[name] for name in deployment.pids}
    assert needed <= {port for _, port in listening} <= set(deployment.ports.values())
