import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from stormplan.errors import BadInput, Conflict, Forbidden, NotFound, StormplanError
from stormplan.gateway.tokens import Tokens, digest


def test_a_token_is_made_listed_and_revoked(sp):
    made = sp.gateway.create_token("市应急局 (night)", "Officer", rate=5)
    assert (made.token.role, made.token.rate) == ("officer", 5)
    assert made.token in sp.gateway.tokens()
    assert made.secret not in repr(made)
    with pytest.raises(Conflict, match="exists"):
        sp.gateway.create_token(made.token.name, "viewer")
    revoked = sp.gateway.revoke_token(made.token.name)
    assert revoked.revoked
    assert sp.gateway.revoke_token(made.token.name) == revoked
    assert sp.gateway.create_token(made.token.name, "viewer").secret != made.secret
    with pytest.raises(NotFound):
        sp.gateway.revoke_token("nobody")


def test_a_repeated_key_makes_no_second_token(sp):
    first, again = (sp.gateway.create_token("repeated", "viewer", key="k") for _ in range(2))
    assert again.token == first.token
    with pytest.raises(Conflict, match="idempotency key"):
        sp.gateway.create_token("repeated", "admin", key="k")


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("", "viewer"), {}, "cannot name a token"),
        (("service:desk", "admin"), {}, "cannot name a token"),
        (("x", "king"), {}, "no role 'king'"),
        (("x", "agency"), {}, "needs the actors"),
        (("x", "agency", ["Nobody"]), {}, "no approved review names the actor 'Nobody'"),
        (("x", "officer", ["Police"]), {}, "bind only an agency's"),
        (("x", "viewer"), {"rate": float("nan")}, "the rate is nan"),
        (("x", "viewer"), {"megabytes": 999}, "up to 256"),
    ],
)
def test_a_bad_token_is_refused_with_the_cause(sp, arguments, options, cause):
    with pytest.raises(BadInput, match=cause):
        sp.gateway.create_token(*arguments, **options)


def test_an_officer_cannot_make_tokens(connect_as):
    with pytest.raises(Forbidden):
        connect_as("chief", "officer").gateway.create_token("promoted", "admin")


def test_the_command_prints_the_secret_alone_and_only_its_hash_is_kept(cli, tmp_path):
    secret = cli("token", "create", "[red]press", "--data", tmp_path)
    assert (secret.returncode, secret.stdout) == (2, "")
    secret = cli("token", "create", "press", "--data", tmp_path).stdout.strip()
    stored = (tmp_path / "gateway/tokens.json").read_text()
    assert digest(secret) in stored
    assert secret not in stored
    assert "press" in cli("token", "list", "--data", tmp_path).stdout
    assert cli("token", "revoke", "press", "--data", tmp_path).returncode == 0
    (token,) = json.loads(cli("token", "list", "--data", tmp_path, "--json").stdout)["tokens"]
    assert token["revoked"]


def test_tokens_made_at_once_are_all_kept(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        made = list(pool.map(lambda n: Tokens(tmp_path).create(f"t{n}", "viewer"), range(24)))
    assert set(Tokens(tmp_path).valid()) == {digest(each.secret) for each in made}


def test_a_revoked_admin_token_is_replaced(tmp_path):
    tokens = Tokens(tmp_path)
    first = tokens.admin()
    assert tokens.admin() == first
    tokens.revoke("admin")
    assert list(tokens.valid()) == []
    assert digest(tokens.admin()) in tokens.valid()


def test_a_file_of_format_one_is_read_and_a_damaged_one_admits_nobody(tmp_path):
    path = tmp_path / "gateway/tokens.json"
    path.parent.mkdir()
    path.write_text(
        '{"format": 1, "tokens": [{"hash": "ab", "key": "", "token": {"name": "port",'
        ' "role": "agency", "actors": ["COTP"], "rate": 200.0, "megabytes": 64.0,'
        ' "created": "2027-01-04T13:00:00+00:00", "revoked": null}}]}'
    )
    tokens = Tokens(tmp_path)
    assert tokens.valid()["ab"].actors == ("COTP",)
    path.write_text("{")
    with pytest.raises(StormplanError, match=r"tokens\.json: cannot be read"):
        tokens.valid()
