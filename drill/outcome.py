"""What a finished night's record must hold, worked out from the script and no other run."""

from collections import defaultdict
from collections.abc import Iterator

from drill.night import GAUGES
from drill.play import Play
from drill.snapshot import all_clusters, all_messages, differences
from stormplan.model.reposts import without_credits

SOFTWARE = ("extractor", "tracks")
"""Those who write to the audit log beside the officer."""


def mistakes(play: Play) -> list[str]:
    """Return what is lost, doubled or wrong."""
    return [
        mistake
        for what, want, got in (*_messages(play), *_incident(play))
        for mistake in differences(want, got, what)
    ]


def _messages(play: Play) -> Iterator[tuple[str, object, object]]:
    sp, night, erased = play.sp, play.night, play.erased
    counts, stored = play.counts(), all_messages(sp)
    want = dict.fromkeys(("accepted", "triaged", "processed"), night.messages)
    want |= {"erased": len(erased), "dead": 0}
    yield "counts", want, {name: counts[f"messages.{name}"] for name in want}
    yield "dead", [], [name for name, n in counts.items() if name.startswith("dead.") and n]

    posts = [post for wave in range(night.waves) for post in night.posts(wave)]
    numbers = {post.time: int(post.id) for post in posts}
    texts, members = defaultdict(list), defaultdict(list)
    for message in stored:
        texts[numbers[message.time]].append(message.text)
        members[message.cluster].append(numbers[message.time])
    kept = {int(p.id): [without_credits(p.text)] for p in posts if int(p.id) not in erased}
    yield "messages", kept, dict(texts)
    yield "unfinished", [], [numbers[one.time] for one in stored if one.completed is None]

    clusters = {}
    for scene in range(night.scenes):
        for report, copies in night.copies(scene).items():
            if left := [number for number in copies if number not in erased]:
                clusters[left[0]] = [left, len(left), play.officer.deeds.sorted.get(report, "new")]
    found = {
        min(members[one.number], default=-1): [sorted(members[one.number]), one.count, one.state]
        for one in all_clusters(sp)
    }
    yield "clusters", clusters, found


def _incident(play: Play) -> Iterator[tuple[str, object, object]]:
    desk, night, deeds = play.sp.desk, play.night, play.officer.deeds
    incident, log = desk.incident(play.officer.incident), list(desk.whole_audit())
    yield "acts", deeds.acts, [entry.act for entry in log if entry.by not in SOFTWARE]
    yield "readings", deeds.documents, [entry.document for entry in log if entry.act == "read"]
    moves = 1 + (night.waves - 1) // 3
    yield "landfalls", moves, sum(entry.subject == "landfall" for entry in log)
    yield "documents", sorted(deeds.documents), sorted(one.id for one in desk.documents())
    yield "jobs", [], [f"{job.kind}: {job.reason}" for job in desk.jobs(unfinished=True)]

    situation = incident.situation
    yield "levels", deeds.levels, [one.level for one in situation.declarations if not one.ends]
    yield "out", deeds.out, list(situation.unavailable)
    yield "closed", True, incident.closed is not None
    events = play.events(incident)
    ticks = [(event.actor, event.activity) for event in events if event.activity]
    yield "ticks", sorted(deeds.ticks), sorted(ticks)
    last = {event.case: event.sequence for event in events}
    yield "goals", last, {answer.case: answer.events for answer in desk.goals(incident.id)}

    reports = desk.reports(incident.id)[::-1]
    yield "reports", deeds.reports, [report.id for report in reports]
    yield "unadvised", [], [one.id for one in reports if not (one.marking and one.marking.feedback)]
    yield "alerts", night.waves, len(desk.alerts(past=True))
    advised = {
        g.gauge: g.advice and g.advice.settings and g.advice.time for g in desk.gauge_clones()
    }
    yield "gauges", dict.fromkeys(GAUGES, night.readings(night.waves - 1)[-1].time), advised
