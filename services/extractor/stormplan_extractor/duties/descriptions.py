"""Prose that tells how things are, and so binds no one."""

from stormplan.model.language import Language, pattern
from stormplan.model.reading import Clause
from stormplan_extractor.tagging.scheme import Frame


def describes(clause: Clause, sentence: tuple[int, int], frame: Frame, language: Language) -> bool:
    """Whether a verb is only told of. Under a level, or in a list or table, any may be an order."""
    if clause.levels or clause.in_table or clause.lead_in is not None:
        return False
    text, (start, end), verb = clause.text, sentence, frame.predicate

    def says(key: str, words: str) -> bool:
        return bool(pattern(language, "duties", key).search(words))

    if verb.label in ("lead", "must_not") or says("commanding", text[start:end]):
        return False
    roles = {mark.label for mark in frame.arguments}
    actors = [text[mark.start : mark.end] for mark in frame.arguments if mark.label == "actor"]
    up_to_verb = text[start : verb.end]
    if "condition" in roles:
        return False
    if says("narrating", up_to_verb) or (actors and all(says("no_body", a) for a in actors)):
        return True
    if roles & {"actor", "time"}:
        return False
    is_background = any(says("background", title) for title in clause.headings[-1:])
    return (
        (is_background and says("passive", up_to_verb))
        or says("possible", up_to_verb)
        or (verb.start == start and not clause.actors and says("topic", text[start:end]))
    )
