"""The planner's calls and flows."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from stormplan.bulk import in_bulk
from stormplan.convert import from_proto, to_proto
from stormplan.errors import NoPlan
from stormplan.model.pddl import PlanningTask, read_plan, read_task
from stormplan.model.plan import Plan
from stormplan.model.situation import Situation
from stormplan.model.task import Task
from stormplan.service import Call, Context, Delivery, Outgoing, Service, consumes, rpc
from stormplan.v1 import plan_pb2
from stormplan.v1 import planner_pb2 as pb
from stormplan_planner.output.formats import render
from stormplan_planner.planning import make_plan
from stormplan_planner.solving.downward import Downward
from stormplan_planner.solving.limits import MEMORY, SECONDS, Exhausted, Limits
from stormplan_planner.solving.solver import solve
from stormplan_planner.validation import validate

if TYPE_CHECKING:
    from stormplan_planner.following.pddl.follower import Follower
    from stormplan_planner.following.pddl.matching import Embed


class PlannerService(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.downward = Downward()
        self._follower = lru_cache(4)(self._prepare)

    def warm(self) -> None:
        self.downward.warm()
        import_module("stormplan_planner.scheduling.optimising")

    def close(self) -> None:
        self.downward.close()

    @rpc("viewer")
    def schedule(self, request: pb.ScheduleRequest, call: Call) -> plan_pb2.Plan:
        return self._schedule(request, call.check)

    @rpc("viewer")
    def render(self, request: pb.RenderPlanRequest, call: Call) -> pb.RenderedPlan:
        task, plan = from_proto(Task, request.task), from_proto(Plan, request.plan)
        actor = request.actor if request.HasField("actor") else None
        return pb.RenderedPlan(data=render(task, plan, request.format, actor))

    @rpc("officer")
    def solve(self, request: pb.SolveRequest, call: Call) -> pb.Solution:
        limits = Limits(
            request.time_limit if request.HasField("time_limit") else SECONDS,
            request.memory_limit if request.HasField("memory_limit") else MEMORY,
            call.check,
        )
        solution = solve(_task(request), self.downward, limits, optimal=request.optimal)
        return to_proto(pb.Solution, solution)

    @rpc("officer")
    def validate(self, request: pb.ValidatePlanRequest, call: Call) -> pb.PlanVerdict:
        plan = read_plan(request.plan.text, request.plan.name or "plan.txt")
        return to_proto(pb.PlanVerdict, validate(_task(request), plan, call.check))

    @rpc("officer")
    def follow(self, request: pb.FollowOrdersRequest, call: Call) -> pb.FollowedOrders:
        from stormplan_planner.following.alignment.model import Model

        seconds = request.time_limit if request.HasField("time_limit") else SECONDS
        limits = Limits(seconds, on_check=call.check)
        model = Model.from_bytes(request.model) if request.model else None
        domain, problem = request.domain, request.problem
        try:
            follower = self._follower(domain.text, problem.text, domain.name, problem.name)
            followed = follower.follow(request.orders, limits, model, finish=not request.only)
        except Exhausted as limit:
            raise NoPlan(str(limit)) from None
        return to_proto(pb.FollowedOrders, followed)

    @in_bulk()
    def _prepare(self, domain: str, problem: str, domain_name: str, name: str) -> "Follower":
        from stormplan_planner.following.pddl.follower import Follower

        task = read_task(domain, problem, domain_name or "domain.pddl", name or "problem.pddl")
        return Follower(task, problem, self._embed, self.downward, Limits())

    @cached_property
    def _embed(self) -> "Embed":
        from stormplan_planner.following.pddl.matching import remembering

        return remembering(self.context.client.extractor.embed)

    @consumes("domains", pb.CompiledTask)
    def on_domains(self, batch: Sequence[Delivery[pb.CompiledTask]]) -> Iterator[Outgoing]:
        for delivery in batch:
            job = delivery.message
            solved = pb.SolvedTask(
                ticket=job.ticket,
                task=job.task,
                situation=job.situation,
                plan=self._schedule(job, lambda: None),
            )
            yield delivery.derive("plans", solved)

    @in_bulk()
    def _schedule(
        self, request: pb.ScheduleRequest | pb.CompiledTask, check: Callable[[], None]
    ) -> plan_pb2.Plan:
        plan = make_plan(
            from_proto(Task, request.task),
            from_proto(Situation, request.situation),
            from_proto(Plan, request.previous) if request.HasField("previous") else None,
            request.zone,
            Limits(on_check=check),
        )
        return to_proto(plan_pb2.Plan, plan)


@in_bulk()
def _task(request: pb.SolveRequest | pb.ValidatePlanRequest) -> PlanningTask:
    domain, problem = request.domain, request.problem
    return read_task(
        domain.text, problem.text, domain.name or "domain.pddl", problem.name or "problem.pddl"
    )
