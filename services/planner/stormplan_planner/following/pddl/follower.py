"""From an order in words to a validated plan."""

from collections.abc import Sequence
from dataclasses import replace

from stormplan.errors import BadInput
from stormplan.model.orders import Followed, OrderClause, OrderedStep
from stormplan.model.pddl import And, Atom, PlanningTask, conjuncts, show
from stormplan_planner.following.alignment.model import Model
from stormplan_planner.following.alignment.world import Demonstration
from stormplan_planner.following.pddl.clauses import read_order, without_negation
from stormplan_planner.following.pddl.duties import Duties, object_texts, read_entries
from stormplan_planner.following.pddl.filling import Chaining, Searching
from stormplan_planner.following.pddl.learning import Experience, Kinds, sentence
from stormplan_planner.following.pddl.matching import Embed, Hints, Refused, Wish
from stormplan_planner.following.pddl.names import Names
from stormplan_planner.solving.downward import Downward
from stormplan_planner.solving.limits import Limits
from stormplan_planner.solving.solver import validated
from stormplan_planner.solving.space import StateSpace, holds

MAX_WITHHELD = 200


class Follower:
    """A task, ready for any number of orders. `problem` is its text, for the comments."""

    def __init__(
        self, task: PlanningTask, problem: str, embed: Embed, downward: Downward, limits: Limits
    ) -> None:
        self.space = space = StateSpace(task)
        self.texts = object_texts(problem)
        self.matcher: Duties | Names
        self.filler: Chaining | Searching
        chaining = Chaining.of(task)
        if chaining and (entries := read_entries(problem, list(chaining.rules))):
            possible = chaining.possible(task.init)
            self.matcher, self.filler = Duties(entries, possible, embed), chaining
            self.start = task.init
        else:
            operators = space.reachable(limits.check)
            self.matcher = Names(space, operators, embed)
            self.filler = Searching(space, operators, downward)
            self.start = space.initial
        self.kinds = Kinds.of(self.matcher.kinds.values())

    def read(self, orders: str) -> list[OrderClause]:
        return read_order(orders, duties=isinstance(self.matcher, Duties))

    def follow(
        self, orders: str, limits: Limits, model: Model | None = None, finish: bool = True
    ) -> Followed:
        """Do what is asked, in order; then, if told to `finish`, the rest of the problem."""
        run = _Run(self, self.read(orders), limits, model)
        run.forbid()
        run.obey()
        goals = conjuncts(self.space.goal)
        if finish:
            run.take(self.filler.finish(run.state, goals, run.banned.keys(), limits))
        met = tuple(goal for goal in goals if holds(goal, run.state))
        validated(replace(self.space.task, goal=And(met)), run.plan, "the order")
        unmet = (goal for goal in goals if not holds(goal, run.state))
        return Followed(
            steps=tuple(run.step(action, run.askers.get(at)) for at, action in enumerate(run.plan)),
            clauses=tuple(run.clauses),
            withheld=tuple(run.withheld),
            unmet=tuple(map(show, unmet)),
        )

    def demonstration(self, orders: str, actions: Sequence[Atom]) -> Demonstration:
        """Return an accepted order, and the actions that it asked for, to learn from."""
        if strange := [action for action in actions if action not in self.matcher.kinds]:
            raise BadInput(f"{show(strange[0])} is no action of the task")
        said = [sentence(clause.words) for clause in self.read(orders) if not clause.forbids]
        kinds = [self.matcher.kinds[action] for action in actions]
        if len(kinds) > len(said):
            kinds = [kind for at, kind in enumerate(kinds) if kinds[at - 1 : at] != [kind]]
        return Demonstration(self.kinds, None, said, kinds)


class _Run:
    def __init__(
        self, follower: Follower, clauses: list[OrderClause], limits: Limits, model: Model | None
    ) -> None:
        self.matcher, self.filler, self.texts = follower.matcher, follower.filler, follower.texts
        self.clauses, self.limits = clauses, limits
        self.experience = Experience(model, follower.kinds) if model else None
        self.state = follower.start
        self.plan: list[Atom] = []
        self.askers: dict[int, int] = {}
        """For a place in the plan, the clause that asked for it."""
        self.banned: dict[Atom, int] = {}
        self.withheld: list[OrderedStep] = []

    def step(self, action: Atom, clause: int | None) -> OrderedStep:
        return OrderedStep(
            action=show(action),
            sentence=None if clause is None else self.clauses[clause].sentence,
            clause=clause,
            title=self.matcher.titles.get(action, ""),
        )

    def take(self, actions: Sequence[Atom]) -> None:
        self.plan += actions
        self.state = self.filler.apply(self.state, actions)

    def forbid(self) -> None:
        for number, clause in enumerate(self.clauses):
            if clause.forbids:
                said = without_negation(clause.words)
                if isinstance(self.matcher, Duties) and self.matcher.prevents(said, Hints({})):
                    self.clauses[number] = replace(clause, forbids=False)
                    continue
                try:
                    actions = self.matcher.forbidden(said, self._hints(said, 0))
                except Refused as refusal:
                    self._refuse(number, refusal)
                else:
                    self.banned |= dict.fromkeys(actions, number)
                    shown = actions if isinstance(self.matcher, Duties) else actions[:MAX_WITHHELD]
                    self.withheld += [self.step(action, number) for action in shown]

    def obey(self) -> None:
        for number, clause in enumerate(self.clauses):
            if clause.forbids or clause.refused:
                continue
            self.limits.check()
            before = self.state, list(self.plan), dict(self.askers)
            try:
                wishes = self.matcher.wishes(clause.words, self._hints(clause.words, number))
                self._grant_all(wishes, number)
            except Refused as refusal:
                self.state, self.plan, self.askers = before
                self._refuse(number, refusal)

    def _hints(self, said: str, number: int) -> Hints:
        earlier = [c.words for c in self.clauses[:number] if not (c.forbids or c.refused)]
        last = self.plan[max(self.askers)] if self.askers else ()
        this, *rest = self.clauses[number : number + 2]
        following = "".join(one.words for one in rest if one.sentence == this.sentence)
        return Hints(self.experience.of(said) if self.experience else {}, earlier, last, following)

    def _refuse(self, number: int, refusal: Refused) -> None:
        candidates = tuple(self.step(action, number) for action in refusal.candidates)
        self.clauses[number] = replace(
            self.clauses[number], refused=refusal.why, reason=str(refusal), candidates=candidates
        )

    def _grant_all(self, wishes: Sequence[Wish], number: int) -> None:
        """Of several bodies that share a duty, those that can do it; of a list of objects, all."""
        refusals = []
        for wish in wishes:
            try:
                self._grant(wish, number)
            except Refused as refusal:
                refusals.append(refusal)
        if refusals and (len(refusals) == len(wishes) or isinstance(self.matcher, Names)):
            raise refusals[0]

    def _grant(self, wish: Wish, number: int) -> None:
        best = max(wish, key=wish.__getitem__)
        allowed = {action: fit for action, fit in wish.items() if action not in self.banned}
        if not allowed or max(allowed.values()) < wish[best] - 0.1:
            against = self.clauses[self.banned[best]].words
            raise Refused("prohibited", f'the order also says "{against}"')
        if isinstance(self.filler, Chaining):
            if best in self.plan:
                self._claim(self.plan.index(best), number)
                return
            if self.state.issuperset(self.filler.rules[best].adds):
                raise Refused("impossible", f"it is done already: {self.matcher.titles[best]}")
        plan = self.filler.reach(self.state, allowed, self.banned.keys(), self.limits)
        if plan is None:
            lacking = [show(part) for part in self.filler.lacking(self.state, best)]
            if waits := [part[5:-1] for part in lacking if part.startswith("(met ")]:
                condition = self.texts.get(waits[0], waits[0])
                title = self.matcher.titles.get(best) or show(best)
                reason = f"{title} applies only once this is confirmed: {condition}"
                raise Refused("waiting", reason, [best])
            needs = ", ".join(self._spelled(part) for part in lacking[:3])
            title = self.matcher.titles.get(best) or show(best)
            how = "nothing that is allowed" if self.banned else "nothing"
            raise Refused("impossible", f"{title} needs {needs}, which {how} brings about", [best])
        self.take(plan)
        self.askers[len(self.plan) - 1] = number

    def _claim(self, place: int, number: int) -> None:
        """Credit a clause with a duty that an earlier clause already needed."""
        later = [at for at in self.askers if at > place and self.askers[at] != number]
        if later and self.clauses[number].ordered:
            needer = self.matcher.titles[self.plan[min(later)]]
            raise Refused("impossible", f"the plan has it done before, not after: {needer}")
        self.askers.setdefault(place, number)

    def _spelled(self, fact: str) -> str:
        return "(" + " ".join(self.texts.get(word, word) for word in fact[1:-1].split()) + ")"
