"""Finding an agency by the name that a user gives."""

from collections.abc import Collection


def agencies_called(name: str, agencies: Collection[str]) -> list[str]:
    """Return the agency with that name or, failing that, all whose names hold it."""
    wanted = name.strip().casefold()
    exact = [agency for agency in agencies if agency.casefold() == wanted]
    return exact or [agency for agency in agencies if wanted and wanted in agency.casefold()]
