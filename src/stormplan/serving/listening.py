"""The rule for every port: beyond loopback, only with TLS."""

import ssl

from stormplan.errors import BadInput
from stormplan.service import Listener
from stormplan.transport import wire


def require_safe(listener: Listener) -> None:
    if (listener.cert is None) != (listener.key is None):
        raise BadInput("TLS needs both --tls-cert and --tls-key")
    if listener.cert is None:
        if not wire.is_loopback(listener.host):
            raise BadInput(f"listening on {listener.host} needs TLS; give --tls-cert and --tls-key")
        return
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(listener.cert, listener.key, "")
    except OSError as error:
        raise BadInput(
            f"{listener.cert} and {listener.key}: not a PEM certificate and its unencrypted key: "
            f"{error.strerror}"
        ) from error
