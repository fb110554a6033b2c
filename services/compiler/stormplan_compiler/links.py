"""The order of the steps: an officer's word first, then the text's, then what is inferred."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from stormplan.model.task import Link
from stormplan_compiler.conditions import condition_key
from stormplan_compiler.levels import hours_from_landfall
from stormplan_compiler.ordering import Found, Ordering
from stormplan_compiler.provisions import Provision
from stormplan_compiler.state import Draft, State
from stormplan_compiler.words import message

MAX_FOUND = 2
"""Links into one step that the compiler adds by itself. Each one can block it."""


class Graph:
    """Links that never loop."""

    def __init__(self) -> None:
        self.into: dict[str, dict[str, Link]] = defaultdict(dict)
        self._onward: dict[str, list[str]] = defaultdict(list)

    def add(self, link: Link) -> bool:
        """Add a link, unless it would close a loop."""
        if link.before in self.into[link.after]:
            return True
        if self._reaches(link.after, link.before):
            return False
        self.into[link.after][link.before] = link
        self._onward[link.before].append(link.after)
        return True

    def _reaches(self, start: str, end: str) -> bool:
        if start == end or not self.into.get(end):
            return start == end
        seen, stack = {start}, [start]
        while stack:
            fresh = [step for step in self._onward.get(stack.pop(), ()) if step not in seen]
            if end in fresh:
                return True
            seen.update(fresh)
            stack += fresh
        return False


def link(state: State, warnings: list[str]) -> tuple[list[Draft], list[Link]]:
    """Return the steps to plan and their links. What an officer put after a waiting step waits."""
    drafts = [d for d in state.drafts if d.share.provision.duty.modality != "must_not"]
    steps = {draft.share.id: draft for draft in drafts}
    of_duty: dict[str, list[Draft]] = defaultdict(list)
    for draft in drafts:
        of_duty[draft.share.provision.duty.id].append(draft)
    for old, new in state.force.aside.values():
        if new and new.id in steps and steps[new.id] not in of_duty[old.provision.duty.id]:
            of_duty[old.provision.duty.id].append(steps[new.id])

    added = list(_added(state, drafts, of_duty, warnings))
    _hold_back(added)
    planned = [draft for draft in drafts if not (draft.unknown or draft.ruled_out)]
    graph = Graph()
    for before, after, found in added:
        live = not (before.unknown or before.ruled_out or after.unknown or after.ruled_out)
        if live and not graph.add(found):
            titles = (draft.share.provision.title for draft in (before, after))
            warnings.append(message(state.language, "loop", *titles))

    struck = {
        (before.share.id, after.share.id)
        for order in state.model.review.orders
        if order.struck
        for before in of_duty.get(order.before, ())
        for after in of_duty.get(order.after, ())
    }
    bearers: dict[Provision, list[Draft]] = defaultdict(list)
    for draft in planned:
        bearers[draft.share.provision].append(draft)
    for order in Ordering(state.model, list(bearers)).found():
        _apply(order, bearers, graph, struck)

    # One tick of a recurring step has brought about what the others wait for.
    links = [
        found
        for draft in planned
        for found in graph.into.get(draft.share.id, {}).values()
        if steps[found.before].done or not steps[found.before].ticks
    ]
    for found in links:
        draft = steps[found.after]
        if draft.timing.within and found.reason == "stated" and not draft.share.provision.stage:
            timed = any(found.words in words for words in draft.share.provision.duty.timing)
            draft.timing = replace(
                draft.timing, within_of_links=draft.timing.within_of_links or timed
            )
    return planned, links


def _apply(
    order: Found, bearers: dict[Provision, list[Draft]], graph: Graph, struck: set[tuple[str, str]]
) -> None:
    """Link each bearer to one provider: itself if it is one, and one that is not out if any is."""
    providers = [draft for provision in order.providers for draft in bearers[provision]]
    own = {draft.share.actor: draft for draft in reversed(providers)}
    fallback = next((draft for draft in providers if draft.done or not draft.out), providers[0])
    for draft in bearers[order.dependant]:
        provider = own.get(draft.share.actor, fallback)
        before, after = provider.share.id, draft.share.id
        found = sum(link.reason != "added" for link in graph.into[after].values())
        if found < MAX_FOUND and (before, after) not in struck and not _too_late(provider, draft):
            graph.add(
                Link(
                    before=before,
                    after=after,
                    reason=order.reason,
                    kind=order.kind,
                    words=order.words,
                )
            )


def _too_late(provider: Draft, dependant: Draft) -> bool:
    """Whether the provider belongs to a later time, so that waiting would make the step miss."""
    first, second = provider.timing.earliest, dependant.timing.earliest
    later = first is not None and first >= timedelta() and (second is None or second < first)
    rows = [hours_from_landfall(draft.share.level) for draft in (provider, dependant)]
    later = later or (rows[0] is not None and rows[1] is not None and rows[0] > rows[1])
    return later or bool(provider.share.provision.stage and not dependant.share.provision.stage)


def _added(
    state: State, drafts: Sequence[Draft], of_duty: dict[str, list[Draft]], warnings: list[str]
) -> Iterator[tuple[Draft, Draft, Link]]:
    model, language = state.model, state.language
    for order in model.review.orders:
        dependants = () if order.struck else of_duty.get(order.after, ())
        if dependants and order.before not in model.by_id:
            warnings.append(message(language, "lost_order", dependants[0].share.provision.title))
        for before, after in _pairs(of_duty.get(order.before, ()), dependants):
            yield before, after, Link(before=before.share.id, after=after.share.id, reason="added")

    steps = {draft.share.id: draft for draft in drafts}
    for directive in state.directives:
        # A step that is out of force or withheld since must not hold up the rest of the order.
        stages = (
            [steps[id] for id in stage if id in steps and not steps[id].withheld]
            for stage in directive.stages
        )
        for firsts, seconds in pairwise(filter(None, stages)):
            for before, after in _pairs(firsts, seconds):
                found = Link(before=before.share.id, after=after.share.id, reason="added")
                yield before, after, replace(found, words=directive.text)

    effects: dict[str, dict[Provision, list[Draft]]] = defaultdict(lambda: defaultdict(list))
    for draft in drafts:
        for effect in draft.detail.effects if draft.detail else ():
            effects[condition_key(effect, language)][draft.share.provision].append(draft)
    for draft in drafts:
        for fact in draft.detail.preconditions if draft.detail else ():
            known = state.fact(fact)
            duties = list(effects.get(condition_key(fact, language), {}).values())
            if duties and not (known and known.holds):
                # Any one duty that brings the fact about will do.
                providers = min(duties, key=_hindrance)
                for before, after in _pairs(providers, [draft]):
                    ids = {"before": before.share.id, "after": after.share.id}
                    yield before, after, Link(**ids, reason="added", kind="fact", words=fact)


def _hindrance(drafts: Sequence[Draft]) -> tuple[bool, ...]:
    first = drafts[0]
    undone = [draft for draft in drafts if not draft.done]
    return bool(undone), bool(first.ruled_out), bool(first.unknown), any(d.out for d in undone)


def _pairs(befores: Sequence[Draft], afters: Iterable[Draft]) -> Iterator[tuple[Draft, Draft]]:
    """A member of a group follows its own earlier step; anyone else follows every member's."""
    own = {draft.share.actor: draft for draft in befores if draft.share.provision.group}
    for after in afters:
        mine = own.get(after.share.actor) if after.share.provision.group else None
        yield from (
            (before, after) for before in ([mine] if mine else befores) if before is not after
        )


def _hold_back(added: Sequence[tuple[Draft, Draft, Link]]) -> None:
    """Pass an unsettled condition down the officer's links; a fact with no provider is asked."""
    onward: dict[Draft, list[Draft]] = defaultdict(list)
    for before, after, found in added:
        if not before.ruled_out:
            onward[before].append(after)
        elif found.kind == "fact":
            after.unknown = after.unknown or found.words
    waiting = [draft for draft in onward if draft.unknown]
    for draft in waiting:
        for after in onward.get(draft, ()):
            if not (after.unknown or after.done):
                after.unknown = draft.unknown
                waiting.append(after)
