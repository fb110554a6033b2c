from queue import Queue

import pytest

from stormplan.bus import Outgoing
from stormplan.bus.jetstream import JetStreamBus
from stormplan.convert import from_proto, to_proto
from stormplan.model.plan import Plan
from stormplan.service import Consumption
from stormplan.v1 import flow_pb2, planner_pb2, situation_pb2, task_pb2
from tests.planner.cases import planned, situation


@pytest.mark.slow
def test_a_task_on_the_bus_comes_back_as_its_plan_under_the_same_ticket(local, up):
    task, plan, _ = planned(local, zone="+08:00")
    job = planner_pb2.CompiledTask(
        ticket=flow_pb2.Ticket(job="one", revision=7),
        task=to_proto(task_pb2.Task, task),
        situation=to_proto(situation_pb2.Situation, situation()),
        zone="+08:00",
    )
    url, answers = up(None, "--only", "planner").secret("nats-url"), Queue()
    bus = JetStreamBus(url, "test", consumers={"plans": ("test",), "domains": ("planner",)})
    try:
        bus.consume(Consumption("plans", planner_pb2.SolvedTask, 1, 0), answers.put)
        bus.publish([Outgoing("domains", job, "one")])
        (solved,) = answers.get(timeout=120)
    finally:
        bus.close()
    assert solved.message.ticket == job.ticket
    assert from_proto(Plan, solved.message.plan) == plan
