"""Typhoon plans in, validated response plans out."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from os import PathLike

    from stormplan.client import Client


def connect(
    server: str | None = None,
    *,
    token: str | None = None,
    ca: "str | PathLike[str] | None" = None,
    timeout: float | None = None,
    data: "str | PathLike[str] | None" = None,
) -> "Client":
    """Reach the services at `server` ("host:port"), or run them in this process.

    Over gRPC, `token` defaults to STORMPLAN_TOKEN and `ca`, the certificate to trust, to
    STORMPLAN_TLS_CA. `timeout` bounds each call that is not a stream, in seconds. In process,
    services that keep anything keep it under `data`, by default STORMPLAN_DATA.
    """
    from stormplan.client import Client

    if server is None:
        from stormplan.transport.local import LocalTransport

        return Client(LocalTransport(data, timeout))
    from stormplan.transport.remote import RemoteTransport

    return Client(RemoteTransport(server, token, ca, timeout))
