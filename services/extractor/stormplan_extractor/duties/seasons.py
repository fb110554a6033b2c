"""Work for the quiet season, which belongs on no storm's checklist."""

from stormplan.model.duty import Duty
from stormplan.model.language import Language, pattern
from stormplan.model.reading import Clause


def is_off_season(duty: Duty, clause: Clause, language: Language) -> bool:
    """Whether a duty under no level is due by a year or a season, or builds an institution."""
    if duty.phase != "response" or duty.condition or duty.modality == "must_not":
        return False

    def says(topic: str, key: str, text: str) -> bool:
        return bool(pattern(language, topic, key).search(text))

    if times := ", ".join(duty.timing):
        is_seasonal = says("outline", "seasonal", times) or says("duties", "dated", times)
        return is_seasonal and not says("outline", "in_a_storm", times)
    return (
        says("duties", "founding", f"{duty.action} {duty.object}")
        and not says("duties", "occasion", duty.quote.partition(duty.action)[0])
        and not any(says("outline", "response", title) for title in clause.headings)
    )
