"""Runs the web console, where the desk has been given a port for it."""

from typing import TYPE_CHECKING

from stormplan_desk.service.part import Part

if TYPE_CHECKING:
    from stormplan_desk.console.server import Console


class ConsoleHost(Part):
    console: "Console | None" = None

    def warm(self) -> None:
        super().warm()
        if self.context.http:
            from stormplan_desk.console.server import Console

            self.console = Console(self.context.http, self.context.data, self.context.client_for)

    def links(self) -> dict[str, str]:
        return self.console.links() if self.console else {}

    def close(self) -> None:
        if self.console:
            self.console.close()
        super().close()
