"""The queue of public messages, what they propose, and the feeds' health."""

from typing import get_args

from fastapi import APIRouter, Response

from stormplan.errors import BadInput
from stormplan.model.desk.messages import ClusterFilter, ClusterState, ProposalState, QueueOrder
from stormplan.model.triage import Category
from stormplan_desk.console.visit import Paged, User, whole

router = APIRouter()
PAGE = 50
STATES, CATEGORIES, ORDERS = get_args(ClusterState), get_args(Category), get_args(QueueOrder)


@router.get("/messages")
def messages(v: User) -> Response:
    wanted = ClusterFilter(
        states=(v.choice("state", STATES),),
        categories=(v.choice("category", CATEGORIES),) if v["category"] else (),
        text=v["q"],
    )
    start, order = v.number("start"), v.choice("order", ORDERS)
    queue = v.sp.desk.clusters(wanted, order=order, offset=start, limit=PAGE)
    return v.page(
        "messages",
        clusters=Paged(queue.clusters, queue.total, start, PAGE),
        state=wanted.states[0],
        states=STATES,
        categories=CATEGORIES,
        orders=ORDERS,
        proposals=v.sp.desk.proposals(),
        incidents={one.id: one for one in v.sp.desk.incidents()},
        feeds=v.sp.desk.feeds(),
    )


@router.get("/messages/{number}")
def cluster(v: User, number: str) -> Response:
    return v.page("cluster", messages=v.sp.desk.messages(whole(number), limit=100))


@router.post("/messages")
def decide(v: User) -> Response:
    if not (numbers := [whole(number) for number in v.every("cluster")]):
        raise BadInput("Select at least one row first.")
    v.sp.desk.decide_clusters(numbers, v.choice("to", STATES), key=v.key)
    return v.done("/messages", stay=True)


@router.post("/proposals")
def decide_proposal(v: User) -> Response:
    state = v.choice("to", get_args(ProposalState))
    v.sp.desk.decide_proposals([v.number("proposal")], state, key=v.key)
    return v.done("/messages", stay=True)
