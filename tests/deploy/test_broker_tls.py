"""A `rediss://` broker must prove who it is."""

import datetime as dt
import socket
import ssl
import subprocess
import sys

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.fixtures.commands import Reunion

CONNECT = "from tenants.jobs.broker import app; app.connection_for_write().connect()"


def self_signed(file, host):
    key, today = ec.generate_private_key(ec.SECP256R1()), dt.datetime.now(dt.UTC)
    name, day = x509.Name.from_rfc4514_string(f"CN={host}"), dt.timedelta(days=1)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, today - day, today + day)
    draft = draft.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    file.write_bytes(draft.sign(key, hashes.SHA256()).public_bytes(pem) + private)


@pytest.mark.parametrize(
    ("host", "trusted", "told"),
    [("localhost", True, True), ("localhost", False, False), ("other.example", True, False)],
)
def test_only_a_broker_with_a_good_certificate_is_told_anything(tmp_path, host, trusted, told):
    self_signed(certificate := tmp_path / "server.pem", host)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate)
    with socket.create_server(("127.0.0.1", 0)) as server:
        settings = {"REDIS_URL": f"rediss://:secret@localhost:{server.getsockname()[1]}/0"}
        settings |= {"DJANGO_SETTINGS_MODULE": "deploy.settings"}
        settings |= {"SSL_CERT_FILE": str(certificate)} if trusted else {}
        options = Reunion(tmp_path / "data", **settings).options
        server.settimeout(60)
        with subprocess.Popen([sys.executable, "-c", CONNECT], **options) as client:
            try:
                with tls.wrap_socket(server.accept()[0], server_side=True) as connection:
                    heard = connection.recv(1000)
            except ssl.SSLError:
                heard = b""
            client.kill()
    assert bool(heard) == told
