"""An incident: its opening, overview, declarations and circumstances, handover and log."""

from collections import Counter
from datetime import UTC, datetime, timedelta

from fastapi import APIRouter, Response

from stormplan.errors import BadInput
from stormplan.model.desk.incidents import TROUBLE, Amendment, Board, Incident
from stormplan.model.desk.messages import ClusterFilter
from stormplan.model.plan import zone_named
from stormplan.model.situation import Capacity, Declaration, Fact
from stormplan_desk.console.visit import User, Visit
from stormplan_desk.console.wording import URGENT

router = APIRouter()
LOG_PAGE = 400
WALL_ROWS = 6


def show(v: Visit, template: str, incident: Incident, **values: object) -> Response:
    about = {"incident": incident, "document": v.sp.desk.document(incident.document)}
    return v.page(template, 200, zone=zone_named(incident.zone), **about, **values)


def totals(board: Board) -> Counter[str]:
    return sum((Counter(tally.states) for tally in board.tallies), Counter())


@router.post("/incidents")
def open_incident(v: User) -> Response:
    incident = v.sp.desk.open_incident(
        v["document"], v["name"], drill=bool(v["drill"]), zone=v["zone"], key=v.key
    )
    return v.done(f"/incidents/{incident.id}")


@router.get("/incidents/{id}")
def overview(v: User, id: str) -> Response:
    if v.caller.role == "agency":
        return v.done(f"/incidents/{id}/checklist")
    desk = v.sp.desk
    board = desk.board(id)
    return show(
        v,
        "overview",
        board.incident,
        board=board,
        totals=totals(board),
        tallies=sorted(
            board.tallies,
            key=lambda one: (
                -sum(one.states.get(state, 0) for state in TROUBLE),
                -sum(one.states.values()),
            ),
        ),
        watch=desk.storm_watch(id),
        proposals=desk.proposals(id),
        urgent=desk.clusters(ClusterFilter(states=("new",), min_urgency=URGENT), limit=1).total,
        public=v.office.accounts.setting("public") == id,
    )


@router.get("/incidents/{id}/wall")
def wall(v: User, id: str) -> Response:
    desk, wanted = v.sp.desk, ClusterFilter(states=("new", "taken"), informative=True)
    board = desk.board(id)
    undone = [item for item in board.items if item.state in (*TROUBLE, "planned")]
    return show(
        v,
        "wall",
        board.incident,
        board=board,
        totals=totals(board),
        pressing=undone[:WALL_ROWS],
        watch=desk.storm_watch(id),
        clusters=desk.clusters(wanted, limit=WALL_ROWS - 2).clusters,
    )


def _amendment(v: Visit, incident: Incident) -> Amendment:
    def listed(name: str) -> tuple[str, ...]:
        return (v[name],) if v[name] else ()

    def moment(name: str) -> datetime | None:
        if not v[name]:
            return None
        try:
            return datetime.fromisoformat(v[name]).replace(tzinfo=zone_named(incident.zone))
        except ValueError:
            raise BadInput("Give a time like 2027-09-08 14:05.") from None

    declaration = Declaration(
        level=v["level"] or None,
        hazard=v["hazard"] or None,
        converts=v["converts"] or None,
        ends=bool(v["ends"]),
    )
    return Amendment(
        declaration=declaration if declaration.level or declaration.ends or v["resumes"] else None,
        facts=tuple(Fact(condition=fact, holds=v["holds"] != "no") for fact in listed("fact")),
        landfall=moment("landfall"),
        passed=moment("passed"),
        out=listed("out"),
        back=listed("back"),
        capacities=tuple(Capacity(name=name, teams=v.number("teams")) for name in listed("team")),
        withdrawn=listed("withdraw"),
    )


@router.get("/incidents/{id}/preview")
def preview(v: User, id: str) -> Response:
    incident = v.sp.desk.incident(id)
    shown = v.sp.desk.preview(id, amendment := _amendment(v, incident))
    return show(v, "preview", incident, preview=shown, amendment=amendment)


@router.get("/incidents/{id}/circumstances")
def circumstances(v: User, id: str) -> Response:
    board = v.sp.desk.board(id)
    return show(v, "circumstances", board.incident, board=board)


@router.post("/incidents/{id}/amend")
def amend(v: User, id: str) -> Response:
    amendment = _amendment(v, v.sp.desk.incident(id))
    v.sp.desk.amend(id, amendment, seen=v.number("seen"), note=v["note"], key=v.key)
    return v.done(f"/incidents/{id}/checklist", stay=amendment.declaration is None)


@router.post("/incidents/{id}/close")
def close(v: User, id: str) -> Response:
    v.sp.desk.close_incident(id, seen=v.number("seen"), key=v.key)
    return v.done(f"/incidents/{id}/handover")


@router.get("/incidents/{id}/handover")
def handover(v: User, id: str) -> Response:
    hours = min(v.number("hours"), 24 * 365)
    found = v.sp.desk.handover(id, datetime.now(UTC) - timedelta(hours=hours) if hours else None)
    board = found.board
    trouble = [item for item in board.items if item.state in TROUBLE]
    values = {"handover": found, "board": board, "totals": totals(board), "trouble": trouble}
    return show(v, "handover", board.incident, **values)


@router.get("/incidents/{id}/log")
def incident_log(v: User, id: str) -> Response:
    return show(v, "incident_log", v.sp.desk.incident(id), **_log(v, id))


@router.get("/log")
def log(v: User) -> Response:
    return v.page("log", 200, **_log(v, ""))


def _log(v: Visit, incident: str) -> dict[str, object]:
    page = v.sp.desk.audit(incident=incident, before=v.number("before") or 2**62, limit=LOG_PAGE)
    entries = sorted(page, key=lambda entry: -entry.number)
    return {"entries": entries, "older": entries[-1].number if len(page) == LOG_PAGE else 0}
