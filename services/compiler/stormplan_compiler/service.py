"""The compiler's calls and subjects."""

from stormplan.service import Service


class CompilerService(Service):
    pass
