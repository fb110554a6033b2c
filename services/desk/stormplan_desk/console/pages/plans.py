"""The first page, and what is done to a plan as a whole."""

from typing import get_args

from fastapi import APIRouter, Response

from stormplan.model.correction import ReviewFormat
from stormplan.model.review import Counterpart
from stormplan_desk.console.visit import User, download

router = APIRouter()


@router.get("/")
def home(v: User) -> Response:
    incidents = sorted(v.sp.desk.incidents(), key=lambda one: bool(one.closed))
    running = [one for one in incidents if not one.closed]
    if v.caller.role == "agency" and len(running) == 1:
        return v.done(f"/incidents/{running[0].id}/checklist")
    documents = {one.id: one for one in v.sp.desk.documents()}
    held = v.caller.has("admin") and v.office.accounts.users(held=True)
    return v.page("home", incidents=incidents, documents=documents, held=held)


@router.get("/incident")
def current(v: User) -> Response:
    """Lead to the incident that is running, if there is just one."""
    running = [one for one in v.sp.desk.incidents() if not one.closed]
    return v.done(f"/incidents/{running[0].id}" if len(running) == 1 else "/")


@router.post("/plans")
def upload(v: User) -> Response:
    return v.done(f"/plans/{v.sp.desk.upload(*v.file(), key=v.key).id}")


@router.post("/plans/{id}/approve")
def approve(v: User, id: str) -> Response:
    v.sp.desk.approve(id, version=v.number("version"), key=v.key)
    return v.done(f"/plans/{id}", stay=True)


@router.post("/plans/{id}/remove")
def remove(v: User, id: str) -> Response:
    v.sp.desk.remove(id, key=v.key)
    return v.done("/")


@router.post("/jobs/{id}/retry")
def retry(v: User, id: str) -> Response:
    v.sp.desk.retry(id, key=v.key)
    return v.done("/", stay=True)


@router.get("/plans/{id}/export")
def export(v: User, id: str) -> Response:
    kind = v.choice("format", get_args(ReviewFormat))
    review, version = v.sp.desk.review(id)
    return download(v.sp.compiler.export_review(review, kind), f"duties-v{version}.{kind}")


@router.get("/plans/{id}/versions")
def versions(v: User, id: str) -> Response:
    return v.page("versions", document=v.sp.desk.document(id), versions=v.sp.desk.reviews(id))


@router.get("/plans/{id}/transfer")
def transfer_form(v: User, id: str) -> Response:
    mapping = v.sp.compiler.transfer(v.sp.desk.review(id)[0]).mapping
    return v.page("transfer", document=v.sp.desk.document(id), mapping=mapping)


@router.post("/plans/{id}/transfer")
def transfer(v: User, id: str) -> Response:
    pairs = zip(v.every("from"), v.every("to"), strict=False)
    mapping = [Counterpart(name=old, counterpart=new.strip()) for old, new in pairs if new.strip()]
    moved = v.sp.compiler.transfer(v.sp.desk.review(id)[0], mapping=mapping)
    return v.done(f"/plans/{v.sp.desk.upload(moved.review, v['name'], key=v.key).id}")
