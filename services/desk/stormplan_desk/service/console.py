"""Runs the web console, where the desk has been given a port for it."""

from typing import TYPE_CHECKING

from stormplan_desk.accounts import Accounts
from stormplan_desk.service.part import Part

if TYPE_CHECKING:
    from stormplan_desk.console.server import Console


class ConsoleHost(Part):
    console: "Console | None" = None

    def warm(self) -> None:
        super().warm()
        if (context := self.context).http:
            from stormplan_desk.console.server import Console

            accounts = Accounts(self.record, new_admin=context.setting("new_admin") == "1")
            status, url = context.client.gateway.status, context.setting("console_url")
            self.console = Console(context.http, accounts, context.client_for, status, url)

    def links(self) -> dict[str, str]:
        return self.console.links() if self.console else {}

    def close(self) -> None:
        if self.console:
            self.console.close()
        super().close()
