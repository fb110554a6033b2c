"""Writing a task as typed, delete-free STRIPS that any planner reads.

The domain holds verb classes and no names. Who does what, under which level and after what, is
in the problem, so one domain serves every level and every city.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from stormplan.model.task import Link, Name, Need, Step
from stormplan_compiler import verbs
from stormplan_compiler.links import MAX_FOUND
from stormplan_compiler.state import Draft, State
from stormplan_compiler.words import plain

DOMAIN = "response"
SENDS = ("report", "inform")
CONSTANTS = {
    "outset": "duty",
    "unconditionally": "condition",
    "nothing": "information",
    "anywhere": "place",
    "everyone": "agency",
}
"""What fills a parameter that a duty has no use for."""
GIVEN = (
    "(done outset)",
    "(met unconditionally)",
    "(approved nothing)",
    "(available nothing)",
    "(in-service anywhere)",
)


class Symbols:
    """PDDL names for users' texts: ASCII, unique, and never syntax."""

    def __init__(self) -> None:
        self._symbols: dict[tuple[str, str], str] = {}
        self._taken = set(CONSTANTS)
        self._counts: Counter[str] = Counter()
        self.names: list[Name] = []

    def __call__(self, text: str, kind: str) -> str:
        if (symbol := self._symbols.get((text, kind))) is None:
            words = re.findall("[a-z0-9]+", text.lower())[:4] if text.isascii() else []
            self._counts[kind] += 1
            symbol = "-".join([kind, *(word[:20] for word in words)]) if words else ""
            while not symbol or symbol in self._taken:
                symbol = f"{symbol or kind}-{self._counts[kind]}"
            self._taken.add(symbol)
            self._symbols[text, kind] = symbol
            self.names.append(Name(symbol=symbol, text=text, type=kind))
        return symbol

    def declarations(self) -> Iterator[str]:
        for name in sorted(self.names, key=lambda name: name.type):
            yield f"{name.symbol} - {name.type} ; {comment(name.text)}"


def comment(text: str) -> str:
    """Return users' text as one line, which cannot leave its comment."""
    line = plain(text)[:80]
    return line if line.isprintable() else "".join(c if c.isprintable() else " " for c in line)


def problem_text(
    domain: str, title: str, objects: Iterable[str], facts: Iterable[str], goals: Iterable[str]
) -> str:
    def section(name: str, lines: Iterable[str]) -> str:
        return "\n    ".join([f"  ({name}", *lines]) + "\n  )"

    parts = [section(":objects", objects), section(":init", facts), section(":goal (and", goals)]
    body = "\n".join(parts)
    return f"; {comment(title)}\n(define (problem incident)\n  (:domain {domain})\n{body}))\n"


def prohibitions(drafts: Iterable[Draft]) -> str:
    """Return what is forbidden as comments, from which `stormplan follow` refuses an order."""
    parts = ((draft.share.actor or "", draft.share.provision.duty) for draft in drafts)
    return "".join(
        f"; prohibited: {comment(actor)} | {comment(f'{duty.action} {duty.object}')}\n"
        for actor, duty in parts
    )


def _slots(name: str, width: int) -> list[str]:
    return [name if n == 1 else f"{name}-{n}" for n in range(1, width + 1)]


def _object_type(schema: str) -> str:
    return "information" if schema in verbs.LEARNS | verbs.TELLS else "thing"


def _effects(schema: str, who: str, what: str, to: str) -> list[str]:
    if schema in verbs.LEARNS | verbs.TELLS:
        return [f"(holds {to if schema in verbs.TELLS else who} {what})"]
    return {"approve": [f"(approved {what})"], "open": [f"(in-service {what})"]}.get(schema, [])


def _schema(name: str, after: int, uses: int) -> str:
    tells = name in verbs.TELLS
    parameters = ["?duty - duty", "?who - agency", f"?what - {_object_type(name)}"]
    parameters += ["?to - agency"] * tells + [
        "?level - level",
        "?if - condition",
        "?permit - thing",
    ]
    needs = [
        f"(must-{name} ?duty ?who ?what{' ?to' * tells}) (available ?who)",
        "(under ?duty ?level) (in-force ?level)",
        "(provided ?duty ?if) (met ?if)",
        "(subject-to ?duty ?permit) (approved ?permit)",
    ]
    if name in SENDS:
        parameters.append("?source - information")
        needs.append("(draws-on ?duty ?source) (holds ?who ?source)")
    if name == "evacuate":
        parameters.append("?shelter - thing")
        needs.append("(shelters-in ?duty ?shelter) (in-service ?shelter)")
    for slot in _slots("uses", uses):
        parameters.append(f"?{slot} - thing")
        needs.append(f"({slot} ?duty ?{slot}) (available ?{slot})")
    for slot in _slots("follows", after):
        parameters.append(f"?{slot} - duty")
        needs.append(f"({slot} ?duty ?{slot}) (done ?{slot})")
    lines = [" ".join(parameters[n : n + 4]) for n in range(0, len(parameters), 4)]
    effects = " ".join(["(done ?duty)", *_effects(name, "?who", "?what", "?to")])
    indent = "\n      "
    return (
        f"  (:action {name}\n    :parameters ({indent}{indent.join(lines)})\n"
        f"    :precondition (and{indent}{indent.join(needs)})\n    :effect (and {effects}))\n"
    )


def domain_text(schemas: Sequence[str], after: Mapping[str, int], uses: Mapping[str, int]) -> str:
    """Return the domain; a schema is wider than usual only where an officer's details need it."""
    predicates = [
        "(in-force ?level - level)",
        "(available ?x - asset)",
        "(met ?if - condition)",
        "(holds ?who - agency ?what - information)",
        "(approved ?what - thing)",
        "(in-service ?what - thing)",
        "(done ?duty - duty)",
        "(under ?duty - duty ?level - level)",
        "(provided ?duty - duty ?if - condition)",
        "(subject-to ?duty - duty ?permit - thing)",
        "(draws-on ?duty - duty ?source - information)",
        "(shelters-in ?duty - duty ?shelter - thing)",
        *(f"({slot} ?duty - duty ?x - thing)" for slot in _slots("uses", max(uses.values()))),
        *(f"({slot} ?duty ?first - duty)" for slot in _slots("follows", max(after.values()))),
        *(
            f"(must-{name} ?duty - duty ?who - agency ?what - {_object_type(name)}"
            f"{' ?to - agency' * (name in verbs.TELLS)})"
            for name in schemas
        ),
    ]
    constants = " ".join(f"{name} - {kind}" for name, kind in CONSTANTS.items())
    indent = "\n    "
    return (
        f"(define (domain {DOMAIN})\n  (:requirements :strips :typing)\n"
        "  (:types\n    duty level condition asset - object\n    agency thing - asset\n"
        "    information people place resource matter - thing)\n"
        f"  (:constants{indent}{constants})\n"
        f"  (:predicates{indent}{indent.join(predicates)})\n\n"
        + "\n".join(_schema(name, after[name], uses[name]) for name in schemas)
        + ")\n"
    )


@dataclass(slots=True)
class _Ground:
    """A step's first arguments, and the atom that it brings about besides being done."""

    draft: Draft
    schema: str
    duty: str
    who: str
    what: str
    to: str
    product: str | None
    special: dict[str, tuple[str, Need]] = field(default_factory=dict)
    after: list[tuple[str, Need]] = field(default_factory=list)


class Writer:
    def __init__(self, state: State, drafts: Sequence[Draft], links: Sequence[Link]) -> None:
        self.state, self.symbols = state, Symbols()
        self.grounds = {draft.share.id: self._ground(draft) for draft in drafts}
        products = Counter(ground.product for ground in self.grounds.values())
        for link in links:
            self._enforce(link, products)
        schemas = state.model.schemas
        self.after, self.uses = dict.fromkeys(schemas, MAX_FOUND), dict.fromkeys(schemas, 1)
        for ground in self.grounds.values():
            self.after[ground.schema] = max(self.after[ground.schema], len(ground.after))
            self.uses[ground.schema] = max(self.uses[ground.schema], len(ground.draft.uses))
        self.domain = domain_text(schemas, self.after, self.uses)
        self._state = dict.fromkeys(GIVEN)
        self._static: list[str] = []
        self.steps = {step: self._step(ground) for step, ground in self.grounds.items()}

    def _ground(self, draft: Draft) -> _Ground:
        share, provision, symbol = draft.share, draft.share.provision, self.symbols
        schema = provision.schema
        kind = provision.kind if provision.kind not in ("agency", "verb") else "matter"
        kind = "information" if _object_type(schema) == "information" else kind
        who = symbol(share.actor or "unassigned", "agency")
        what = symbol(provision.what or provision.duty.action, kind)
        told = provision.recipient if schema in verbs.TELLS else None
        to = symbol(told, "agency") if told else "everyone"
        product = next(iter(_effects(schema, who, what, to)), None)
        return _Ground(draft, schema, symbol(share.id, "duty"), who, what, to, product)

    def _enforce(self, link: Link, products: Counter[str | None]) -> None:
        """Need what the provider brings about if no other step does; else need it done."""
        provider, ground = self.grounds[link.before], self.grounds[link.after]
        slot, atom = {
            "approval": ("subject-to", f"(approved {provider.what})"),
            "information": ("draws-on", f"(holds {ground.who} {provider.what})"),
            "shelter": ("shelters-in", f"(in-service {provider.what})"),
        }.get(link.kind, ("", ""))
        has_slot = {"draws-on": ground.schema in SENDS, "shelters-in": ground.schema == "evacuate"}
        sole = atom == provider.product and products[atom] == 1
        if sole and has_slot.get(slot, True) and slot not in ground.special:
            ground.special[slot] = provider.what, Need(atom=atom, kind="link", text=link.before)
        else:
            need = Need(atom=f"(done {provider.duty})", kind="link", text=link.before)
            ground.after.append((provider.duty, need))

    def _step(self, ground: _Ground) -> Step:
        draft, schema, symbol, state = ground.draft, ground.schema, self.symbols, self._state
        share, out = draft.share, self.state.out
        level = share.level or (share.provision.phase if share.basis == "phase" else "any")
        several = len(self.state.standings) > 1 and share.level
        level_symbol = symbol(f"{share.hazard} {level}" if several else level, "level")
        needs = [
            Need(atom=f"(in-force {level_symbol})", kind="level", text=level),
            Need(atom=f"(available {ground.who})", kind="available", text=share.actor or ""),
        ]
        state[needs[0].atom] = None
        if share.actor not in out and share.provision.group not in out:
            state[needs[1].atom] = None
        condition = "unconditionally"
        conditions = (draft.withheld,) if draft.withheld else (*draft.conditions, draft.unknown)
        if text := "; ".join(dict.fromkeys(filter(None, conditions))):
            condition = symbol(text, "condition")
            needs.append(Need(atom=f"(met {condition})", kind="condition", text=text))
            if not (draft.unknown or draft.withheld):
                state[needs[-1].atom] = None
        slots = {"under": level_symbol, "provided": condition, "subject-to": "nothing"}
        if schema in SENDS:
            slots["draws-on"] = "nothing"
            state[f"(holds {ground.who} nothing)"] = None
        if schema == "evacuate":
            slots["shelters-in"] = "anywhere"
        slots |= dict.fromkeys(_slots("uses", self.uses[schema]), "nothing")
        slots |= dict.fromkeys(_slots("follows", self.after[schema]), "outset")
        for slot, name in zip(_slots("uses", len(draft.uses)), draft.uses, strict=True):
            slots[slot] = symbol(
                name, "place" if self.state.model.terms.type(name) == "place" else "resource"
            )
            needs.append(Need(atom=f"(available {slots[slot]})", kind="available", text=name))
            if name not in out:
                state[needs[-1].atom] = None
        waits = dict(zip(_slots("follows", len(ground.after)), ground.after, strict=True))
        for slot, (argument, need) in (ground.special | waits).items():
            slots[slot] = argument
            needs.append(need)
        if draft.done:
            state |= dict.fromkeys(filter(None, (f"(done {ground.duty})", ground.product)))

        head = f"{ground.duty} {ground.who} {ground.what}"
        head += f" {ground.to}" if schema in verbs.TELLS else ""
        facts = " ".join([f"({slot} {ground.duty} {value})" for slot, value in slots.items()])
        work = comment(f"{share.provision.duty.action} {share.provision.what}")
        title = f"{comment(share.actor or '').strip()} {work}".strip()
        self._static.append(f"(must-{schema} {head}) ; {title}\n      {facts}")
        return draft.step(f"({schema} {head} {' '.join(slots.values())})", tuple(needs))

    def problem(self, title: str) -> str:
        goals = (f"(done {g.duty})" for g in self.grounds.values() if not g.draft.unknown)
        facts = (*self._state, *self._static)
        return problem_text(DOMAIN, title, self.symbols.declarations(), facts, goals)
