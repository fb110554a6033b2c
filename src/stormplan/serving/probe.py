"""`python -m stormplan.serving.probe PORT` exits 0 if the server on that loopback port is healthy.

Kubernetes' own gRPC probe speaks no TLS, and Docker has none.
"""

import sys

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub


def healthy(port: int, seconds: float) -> bool:
    with grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
        try:
            answer = HealthStub(channel).Check(HealthCheckRequest(), seconds)  # type: ignore[attr-defined]
        except grpc.RpcError:
            return False
    return bool(answer.status == HealthCheckResponse.SERVING)


if __name__ == "__main__":
    sys.exit(not healthy(int(sys.argv[1]), 5))
