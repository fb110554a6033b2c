"""Which words of a clause are its verb and its object, and how that verb compares with a duty's."""

from collections.abc import Sequence

from stormplan.model.language import lexicon, pattern
from stormplan_planner.following.alignment.model import Floats
from stormplan_planner.following.pddl.wording import KINDRED, Term, terms
from stormplan_planner.following.pddl.words import contrasts, language_in


def parts(clause: str, said: Sequence[Term], skip: int) -> tuple[list[int], list[int]]:
    """Return where the verbs are, and what they act on, after `skip` terms of address."""
    verbs = [skip + at for at in _verbs(clause, said[skip:])]
    things = [at for at in range(skip, len(said)) if said[at].is_thing and [at] != verbs]
    # The east road is not the east gate.
    things = [at for at in things if not any(contrasts(said[at].word.text))] or things
    last = said[things[-1]].word if things else None
    if last and last.is_noun and not last.is_verb and f"的{last.text}" in clause:
        # A Chinese phrase ends in its head, and 受损的学校 is no 受损的电网.
        things = things[-1:]
    return verbs + [0] * bool(skip and "verbs.tell" in said[0].word.senses), things


def _verbs(clause: str, said: Sequence[Term]) -> list[int]:
    """Return where the verb may be. An order opens with it, unless its object was moved forward."""
    known = [at for at, term in enumerate(said) if term.word.is_verb]
    plain = [at for at in known if not said[at].is_thing] or known
    language = language_in(clause)
    if modal := pattern(language, "orders", "modals").search(clause):
        rest = clause[modal.end() :]
        if 0 < (count := len(terms(rest))) <= len(said):
            return [len(said) - count + at for at in _verbs(rest, said[-count:])]
    if not said or pattern(language, "orders", "verb_elsewhere").search(clause):
        first = known[:1] if language == "en" else []
        return [at for at in sorted({*plain, *first}) if not said[at].word.is_light]
    if language == "en" and (known[:1] == [0] or not said[0].word.senses):
        joined = known[:2] == [0, 1] and f"{said[0].word.text} and " in clause.lower()
        return [0, 1] if joined else [0]
    return [at for rank, at in enumerate(plain) if at == plain[0] + rank]


def compare_verbs(
    said: Sequence[Term], asked: Sequence[int], own: Sequence[Term], alike: Floats
) -> tuple[float, dict[str, float]]:
    """Return how well the clause's verb is matched, and the other evidence of verbs."""
    done = [at for at, term in enumerate(own) if term.word.is_verb]
    deed = float(alike[asked].max()) if asked else 0.5
    wanted = {sense for at in asked for sense in said[at].word.senses}
    had = {sense for term in own for sense in term.word.senses}
    others = {sense for term in said for sense in term.word.senses}
    thesaurus = lexicon("en", "thesaurus")
    pairs = [_senses(pair)[::way] for pair in thesaurus["opposites"] for way in (1, -1)]
    opposite = any(one in wanted - had and other in had - others for one, other in pairs)
    undoing = set(_senses(thesaurus["undoing"]))
    undoes = bool(wanted) and wanted <= undoing and undoing.isdisjoint(had)
    specific = [at for at in done[:1] if not own[at].word.is_light]
    lead = done[0] if done else 0
    # To tell the boats to come in is to get them in.
    tells = deed * ("verbs.tell" in own[lead].word.senses)
    readies = "verbs.prepare" in others
    return deed, {
        "unready": float(readies != ("verbs.prepare" in (had if readies else own[0].word.senses))),
        "lead": max(float(alike[:, lead].max()), tells),
        "clash": float(bool(asked and specific) and deed < KINDRED),
        "opposite": float(wanted.isdisjoint(had) and (opposite or undoes)),
    }


def _senses(verbs: str) -> list[str]:
    return [f"verbs.{verb}" for verb in verbs.split()]
