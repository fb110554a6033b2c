"""The folder of passwords and certificates that Compose and Kubernetes mount in /run/secrets."""

import re
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from stormplan import catalog
from stormplan.errors import BadInput
from stormplan.folder import write_private
from stormplan.hosting import certificates
from stormplan.hosting.certificates import Pair, host_name
from stormplan.service import Listener
from stormplan.serving.listening import require_safe

CA = "/run/secrets/ca.crt"
YEAR = 365
# Apple's systems refuse a server's certificate that lasts over 825 days, whoever signed it.
BROWSER_DAYS = 820
RENEW_WITHIN = timedelta(days=YEAR)
"""So that a run before each season is enough."""


class Credentials:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.written: list[str] = []

    def complete(self, hosts: Iterable[str]) -> None:
        """Write what is missing, stale or lacks one of `hosts`, and leave the rest as it is."""
        public = {host_name(host) for host in (*hosts, "localhost", "127.0.0.1")}
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._folder.stat().st_mode & 0o077:
            raise BadInput(f"{self._folder}: others may open it; give a new folder, or chmod 700")
        self._passwords()
        if not (self._folder / "ca.crt").exists():
            self._write_pair("ca", certificates.new_authority(30 * YEAR))
        cluster = {host_name(f"nats-{number}.nats-peers") for number in range(3)}
        self._certify("services", public | {host_name(name) for name in catalog.manifests()})
        self._certify("web", public, BROWSER_DAYS)
        self._certify("nats", cluster | {host_name("nats")})
        self._certify("redis", {host_name("redis")})
        self._certify("postgres", {host_name("postgres")})

    def _passwords(self) -> None:
        self._password("service-token")
        self._password("grafana-password")
        nats, redis = self._password("nats-password"), self._password("redis-password")
        postgres = self._password("postgres-password")
        for name, text in {
            "nats-auth": f'authorization {{ user: "stormplan", password: "{nats}", timeout: 10 }}',
            "nats-url": f"tls://stormplan:{nats}@nats:4222",
            "redis-auth": f"requirepass {redis}",
            "redis-url": f"rediss://:{redis}@redis:6379?ssl_ca_certs={CA}",
            "database-url": f"postgresql://stormplan:{postgres}@postgres/stormplan"
            f"?sslmode=verify-full&sslrootcert={CA}",
        }.items():
            self._write(name, text)

    def _password(self, name: str) -> str:
        path = self._folder / name
        if not path.exists():
            self._write(name, secrets.token_hex(32))
        password = path.read_text(encoding="utf-8", errors="replace").strip()
        # Anything else would need quoting, differently in a URL and in each server's file.
        if not re.fullmatch(r"[A-Za-z0-9_-]{32,}", password):
            raise BadInput(f"{path}: is not 32 or more letters and digits; delete it for a new one")
        return password

    def _certify(self, title: str, names: set[x509.GeneralName], days: int = 10 * YEAR) -> None:
        chain, key = self._folder / f"{title}.crt", self._folder / f"{title}.key"
        authority = self._certificate("ca")
        if chain.exists():
            old = self._certificate(title)
            if title == "web" and not certificates.is_ours(old):
                self._adopt(old, chain, key)
                return
            had = certificates.names_in(old) if certificates.is_ours(old) else set()
            fresh = old.not_valid_after_utc - datetime.now(UTC) > RENEW_WITHIN
            if names <= had and fresh and certificates.signed_by(old, authority) and key.exists():
                return
            names = names | had
        signer = Pair(authority, self._authority_key(authority))
        # NATS's nodes know one another by their certificates.
        self._write_pair(title, certificates.issue(signer, title, names, days, title == "nats"))

    def _adopt(self, certificate: x509.Certificate, chain: Path, key: Path) -> None:
        """Check the office's own certificate, which is never replaced."""
        require_safe(Listener(cert=chain, key=key))
        if (end := certificate.not_valid_after_utc) < datetime.now(UTC):
            raise BadInput(f"{chain}: expired on {end:%Y-%m-%d}; replace it, or delete it")
        for path in chain, key:
            path.chmod(0o644)

    def _certificate(self, title: str) -> x509.Certificate:
        path = self._folder / f"{title}.crt"
        try:
            return x509.load_pem_x509_certificate(path.read_bytes())
        except ValueError:
            raise BadInput(f"{path}: is no PEM certificate; replace it, or delete it") from None

    def _authority_key(self, authority: x509.Certificate) -> ec.EllipticCurvePrivateKey:
        path = self._folder / "ca.key"
        try:
            key = load_pem_private_key(path.read_bytes(), None)
        except (FileNotFoundError, TypeError, ValueError):
            key = None
        if isinstance(key, ec.EllipticCurvePrivateKey) and (
            key.public_key() == authority.public_key() and certificates.is_ours(authority)
        ):
            return key
        raise BadInput(
            f"{path}: a certificate must be signed, and the key that was made with ca.crt is not "
            "here; put it back, or delete ca.crt for a new authority"
        )

    def _write_pair(self, title: str, pair: Pair) -> None:
        self._write(f"{title}.key", pair.key_pem)
        self._write(f"{title}.crt", pair.certificate_pem)

    def _write(self, name: str, text: str) -> None:
        path = self._folder / name
        if not path.exists() or path.read_bytes() != text.encode():
            write_private(path, text)
            # The folder keeps others out. Compose mounts a file with its owner and mode unchanged,
            # and each container has another user.
            path.chmod(0o600 if name == "ca.key" else 0o644)
            self.written.append(name)
