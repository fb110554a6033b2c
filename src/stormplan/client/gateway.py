"""The gateway's client: status, tokens and dead messages."""

from collections.abc import Iterable, Iterator

from stormplan.client.luggage import Luggage
from stormplan.convert import from_proto
from stormplan.model.deployment import DeadLetter, NewToken, Status, Token
from stormplan.v1 import gateway_pb2 as pb


class Gateway(Luggage):
    def status(self) -> Status:
        return from_proto(Status, self._call("Status", pb.DeploymentStatusRequest()))

    def create_token(
        self,
        name: str,
        role: str,
        actors: Iterable[str] = (),
        *,
        rate: float | None = None,
        megabytes: float | None = None,
        key: str = "",
    ) -> NewToken:
        """Make a token. Repeating `key` gives the same token a new secret, as only hashes stay."""
        request = pb.CreateTokenRequest(
            name=name, role=role, actors=actors, rate=rate, megabytes=megabytes
        )
        return from_proto(NewToken, self._call("CreateToken", request, key))

    def tokens(self) -> list[Token]:
        response = self._call("ListTokens", pb.ListTokensRequest())
        return [from_proto(Token, token) for token in response.tokens]

    def revoke_token(self, name: str) -> Token:
        return from_proto(Token, self._call("RevokeToken", pb.RevokeTokenRequest(name=name)))

    def admit_tokens(self, names: Iterable[str] = ()) -> list[Token]:
        """Put in force these tokens from a restored backup, or all of them."""
        response = self._call("AdmitTokens", pb.AdmitTokensRequest(names=names))
        return [from_proto(Token, token) for token in response.tokens]

    def dead(self, subject: str = "") -> Iterator[DeadLetter]:
        """Yield the messages that failed for good, oldest first."""
        for letter in self._stream("ListDead", _selection(None, subject)):
            yield from_proto(DeadLetter, letter)

    def retry_dead(self, ids: Iterable[str] | None = None, subject: str = "") -> int:
        """Send these dead messages again, or all, and return how many there were."""
        return int(self._call("RetryDead", _selection(ids, subject)).count)

    def drop_dead(self, ids: Iterable[str] | None = None, subject: str = "") -> int:
        return int(self._call("DropDead", _selection(ids, subject)).count)


def _selection(ids: Iterable[str] | None, subject: str) -> pb.DeadLetterSelection:
    return pb.DeadLetterSelection(ids=ids, all=ids is None, subject=subject)
