"""`stormplan secrets`."""

import json
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509

from stormplan.hosting import credentials


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "secrets"


@pytest.fixture
def secrets(cli, folder):
    """Run the command, and return the names of what it wrote."""

    def run(*flags):
        done = cli("secrets", folder, "--json", *flags)
        assert done.returncode == 0, done.stderr
        return set(json.loads(done.stdout)["written"])

    return run


def trusted(folder, name, *checks):
    command = ["openssl", "verify", "-x509_strict", "-CAfile", folder / "ca.crt", *checks]
    return subprocess.run([*command, folder / f"{name}.crt"], capture_output=True).returncode == 0


def test_no_two_deployments_or_servers_share_a_password(secrets, cli, folder, tmp_path):
    secrets()
    cli("secrets", tmp_path / "other")
    found = [
        path.read_text() for end in ("password", "token") for path in tmp_path.glob(f"*/*{end}")
    ]
    assert len(set(found)) == 10
    assert (folder.stat().st_mode & 0o777, (folder / "ca.key").stat().st_mode & 0o777) == (
        0o700,
        0o600,
    )


def test_a_second_run_changes_nothing_even_without_the_authoritys_key(secrets, folder):
    secrets("--host", "duty.example")
    (folder / "ca.key").unlink()
    assert secrets() == set()


def test_a_new_host_joins_the_old_ones_and_nothing_else_changes(secrets, folder):
    secrets("--host", "Duty.Example.")
    written = secrets("--host", "应急.example", "--host", "192.0.2.7", "--host", "[2001:db8::7]")
    assert written == {"services.crt", "services.key", "web.crt", "web.key"}
    for host in "duty.example", "应急.example".encode("idna").decode(), "localhost":
        assert trusted(folder, "web", "-verify_hostname", host)
    assert trusted(folder, "services", "-verify_ip", "192.0.2.7")
    assert not trusted(folder, "web", "-verify_hostname", "desk")


def test_only_nats_has_a_certificate_that_could_join_its_cluster(secrets, folder):
    secrets()
    names = ["services", "web", "nats", "redis", "postgres"]
    assert [name for name in names if trusted(folder, name, "-purpose", "sslclient")] == ["nats"]


def test_a_deleted_password_or_authority_is_replaced_with_all_that_rests_on_it(secrets, folder):
    secrets("--host", "duty.example")
    (folder / "nats-password").unlink()
    assert secrets() == {"nats-password", "nats-auth", "nats-url"}
    (folder / "ca.crt").unlink()
    assert len(secrets()) == 12
    assert trusted(folder, "web", "-verify_hostname", "duty.example")


def test_a_certificate_in_its_last_year_is_renewed(secrets, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(credentials, "BROWSER_DAYS", 300)
        secrets()
    assert secrets() == {"web.crt", "web.key"}
    end = x509.load_pem_x509_certificate((folder / "web.crt").read_bytes()).not_valid_after_utc
    assert timedelta(days=730) < end - datetime.now(UTC) < timedelta(days=825)


def test_the_offices_own_certificate_is_kept_and_checked_against_its_key(secrets, cli, folder):
    secrets()
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=duty.example -out web.crt -keyout"
    subprocess.run([*make.split(), "own.key"], cwd=folder, check=True, capture_output=True)
    assert "web.key: not a PEM certificate and its" in cli("secrets", folder).stderr
    shutil.move(folder / "own.key", folder / "web.key")
    assert secrets("--host", "duty.example") == {"services.crt", "services.key"}
    assert (folder / "web.key").stat().st_mode & 0o004


@pytest.mark.parametrize(
    "host", ["https://duty.example", "duty:8443", "", "*.example", "10.0.0.256"]
)
def test_what_is_no_host_is_refused_before_anything_is_written(cli, folder, host):
    done = cli("secrets", folder, "--host", host)
    assert (done.returncode, "is no host" in done.stderr, folder.exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda folder: folder.chmod(0o755), "others may open it"),
        (lambda folder: (folder / "redis-password").write_text("123456"), "32 or more letters"),
        (lambda folder: (folder / "nats.crt").write_text("torn"), "is no PEM certificate"),
        (lambda folder: (folder / "ca.key").unlink(), "put it back"),
        (lambda folder: shutil.copy(folder / "web.key", folder / "ca.key"), "put it back"),
    ],
)
def test_a_folder_that_cannot_be_trusted_is_refused_in_one_line(secrets, cli, folder, harm, cause):
    secrets()
    harm(folder)
    done = cli("secrets", folder, "--host", "new.example")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
