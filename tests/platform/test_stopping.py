"""What a caller is told by a server that is stopping."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

import stormplan
from stormplan.contract import methods
from stormplan.errors import Unavailable


def test_a_call_that_grpc_cancels_for_the_server_can_be_made_again():
    method = methods("gateway")["Status"]
    cancel = grpc.unary_unary_rpc_method_handler(lambda _, context: context.cancel())
    handler = grpc.method_handlers_generic_handler(method.full_service, {method.name: cancel})
    server = grpc.server(ThreadPoolExecutor(1), [handler])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    with stormplan.connect(f"127.0.0.1:{port}") as sp, pytest.raises(Unavailable, match="cut off"):
        sp.gateway.status()
    server.stop(0).wait()
