"""The planner's client."""

from stormplan.client import Stub
from stormplan.convert import from_proto, to_proto
from stormplan.model.orders import Followed
from stormplan.model.plan import Format, Plan, Solution, Verdict
from stormplan.model.situation import Situation
from stormplan.model.task import Task
from stormplan.v1 import plan_pb2, situation_pb2, task_pb2
from stormplan.v1 import planner_pb2 as pb


class Planner(Stub):
    def schedule(
        self,
        task: Task,
        situation: Situation | None = None,
        previous: Plan | None = None,
        zone: str = "",
    ) -> Plan:
        """Solve, validate and time a task, staying close to the `previous` plan.

        Steps that cannot be done come back blocked, with their causes. The zone is by default
        that of the previous plan, else UTC.
        """
        request = pb.ScheduleRequest(
            task=to_proto(task_pb2.Task, task),
            situation=to_proto(situation_pb2.Situation, situation or Situation()),
            previous=to_proto(plan_pb2.Plan, previous) if previous else None,
            zone=zone,
        )
        return from_proto(Plan, self._call("Schedule", request))

    def render(self, task: Task, plan: Plan, format: Format, actor: str | None = None) -> bytes:
        """Return a plan as a file, whole or for one agency."""
        request = pb.RenderPlanRequest(
            task=to_proto(task_pb2.Task, task),
            plan=to_proto(plan_pb2.Plan, plan),
            format=format,
            actor=actor,
        )
        data: bytes = self._call("Render", request).data
        return data

    def solve(
        self,
        domain: str,
        problem: str,
        time_limit: float | None = None,
        *,
        memory_limit: int | None = None,
        optimal: bool = False,
        names: tuple[str, str] = ("domain.pddl", "problem.pddl"),
    ) -> Solution:
        """Solve a classical problem within seconds and MiB; `names` are for messages."""
        request = pb.SolveRequest(
            domain=pb.PddlFile(text=domain, name=names[0]),
            problem=pb.PddlFile(text=problem, name=names[1]),
            time_limit=time_limit,
            memory_limit=memory_limit,
            optimal=optimal,
        )
        return from_proto(Solution, self._call("Solve", request))

    def validate(
        self,
        domain: str,
        problem: str,
        plan: str,
        *,
        names: tuple[str, str, str] = ("domain.pddl", "problem.pddl", "plan.txt"),
    ) -> Verdict:
        """Check a plan, written one ground action a line."""
        request = pb.ValidatePlanRequest(
            domain=pb.PddlFile(text=domain, name=names[0]),
            problem=pb.PddlFile(text=problem, name=names[1]),
            plan=pb.PddlFile(text=plan, name=names[2]),
        )
        return from_proto(Verdict, self._call("Validate", request))

    def follow(
        self,
        domain: str,
        problem: str,
        orders: str,
        *,
        finish: bool = True,
        model: bytes = b"",
        time_limit: float | None = None,
        names: tuple[str, str] = ("domain.pddl", "problem.pddl"),
    ) -> Followed:
        """Plan what an order in words asks for and then, if told to `finish`, the problem's goal.

        Clauses that cannot be followed come back refused, with their reasons.
        """
        request = pb.FollowOrdersRequest(
            domain=pb.PddlFile(text=domain, name=names[0]),
            problem=pb.PddlFile(text=problem, name=names[1]),
            orders=orders,
            only=not finish,
            model=model,
            time_limit=time_limit,
        )
        return from_proto(Followed, self._call("Follow", request))
