"""What the last declaration made new, changed and ended."""

from collections.abc import Iterator, Mapping

from stormplan.model.task import Change, Step
from stormplan_compiler.overriding import Share, Versions
from stormplan_compiler.state import Draft, State


def changes(state: State, steps: Mapping[str, Step]) -> Iterator[Change]:
    """Compare with the declaration before; `steps` holds what is shown now, by id."""
    if len(state.past) < 2:
        return
    before, now = state.force_at(state.past[-2]), state.force
    gone = {step: share for step, share in before.shares.items() if step not in now.shares}
    was: dict[str, Share] = {}
    for step, share in gone.items():
        if successor := now.successor(step):
            was.setdefault(successor, share)
    succeeded = {step for step in gone if now.successor(step)}
    # On lowering and converting, the old version is not in force to be replaced.
    left = [share for step, share in gone.items() if step not in succeeded]
    by_wording = {share.wording: share for share in left}
    versions = Versions(state.language)
    versions.add(left)

    for step, share in now.shares.items():
        if step not in steps:
            continue
        if old := before.shares.get(step):
            if old.rank < share.rank and old.hazard == share.hazard:
                yield Change(kind="restated", step=steps[step], was=_step(old))
        elif old := (
            was.get(step)
            or gone.get(before.successor(step))
            or by_wording.get(share.wording)
            or versions.of(share)
        ):
            succeeded.add(old.id)
            same = old.terms == share.terms
            yield Change(kind="restated" if same else "changed", step=steps[step], was=_step(old))
        else:
            yield Change(kind="new", step=steps[step])
    for step, share in gone.items():
        if step not in succeeded:
            yield Change(kind="ended", step=_step(share))


def _step(share: Share) -> Step:
    return Draft(share=share, timing=share.provision.timing).step()
