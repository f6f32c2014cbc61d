"""The connection to a receiver, without a suite."""

import shutil
import socket
import ssl
import subprocess
from contextlib import closing

import pytest

from pressmark.errors import InputError
from pressmark_classification import receivers
from pressmark_classification.receivers import Address, Receiver, Reply, check_url, is_public

ALLOWED = ("127.0.0.1",)


def post(url, allowed=ALLOWED, **options):
    with closing(Receiver(url, allowed, **options)) as receiver:
        return receiver.post(b"{}", {})


def test_which_addresses_are_public():
    """Only arithmetic: nothing is looked up or connected to."""
    private = (
        "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.9 192.168.7.7 169.254.7.7 100.64.0.9 224.0.0.9 ::1 :: fd12::9"
    )
    wrapped = "fe80::9 fec0::9 ::ffff:10.1.2.3 ::10.1.2.3 64:ff9b::a01:203 2002:a01:203::"
    assert [each for each in f"{private} {wrapped}".split() if is_public(each)] == []
    assert all(map(is_public, ["172.32.0.9", "2a00:1::9", "::ffff:172.32.0.9"]))


@pytest.mark.parametrize(
    "url",
    [
        "",
        "ftp://host/",
        "http://",
        "http://a b/",
        "http://a/\r\nX: y",
        "http://a:99999/",
        "http://u:p@a/",
        "http://[/",
    ],
)
def test_what_is_no_webhook_url(url):
    with pytest.raises(InputError):
        Address.of(url)


def test_the_address_is_checked_again_when_it_is_connected_to(receive, monkeypatch):
    receiver, look_up = receive(), socket.getaddrinfo
    url, known = receiver.url.replace("127.0.0.1", "hooks.test"), {"127.0.0.1": "127.0.0.1"}

    def names(host, *arguments, **options):
        if host not in known:
            raise socket.gaierror
        return look_up(known[host], *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", names)
    check_url(url, ())
    known["hooks.test"] = "127.0.0.1"
    assert "private address" in post(url, ()).error
    assert receiver.calls == []
    assert post(url, ["hooks.test"]) == Reply(204)
    assert receiver.calls[0].headers["Host"] == f"hooks.test:{receiver.port}"


@pytest.mark.parametrize(("start", "status"), [(b"X: ", None), (b"Content-Length: 9999\r\n\r\n", 200)])
def test_a_receiver_that_writes_for_ever_is_cut_off(receive, start, status):
    def drip(call):
        call.write(b"HTTP/1.1 200 OK\r\n" + start)
        while not receiver.closing.wait(0.05):
            call.write(b"x")

    receiver = receive(drip)
    assert post(receiver.url, seconds=0.7).status == status


@pytest.mark.parametrize(("headers", "connections"), [({}, 1), ({"Connection": "close"}, 3)])
def test_a_connection_is_kept_if_the_receiver_keeps_it(receive, headers, connections):
    receiver = receive(lambda call: (200, headers))
    with closing(Receiver(receiver.url, ALLOWED)) as sender:
        assert [sender.post(b"{}", {}) for _ in range(3)] == [Reply(200)] * 3
    assert len({call.client for call in receiver.calls}) == connections


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl, to make a certificate")
def test_a_certificate_must_be_trusted_and_name_the_host(receive, tmp_path, monkeypatch):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext"
    subprocess.run([*command.split(), "subjectAltName=DNS:localhost"], cwd=tmp_path, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    receiver = receive(tls=tls)
    by_name = receiver.url.replace("127.0.0.1", "localhost")
    assert "certificate verify failed" in post(by_name, ["localhost"]).error
    monkeypatch.setattr(receivers, "_tls", lambda: ssl.create_default_context(cafile=tmp_path / "cert"))
    assert "mismatch" in post(receiver.url).error
    assert post(by_name, ["localhost"]) == Reply(204)
    assert len(receiver.calls) == 1
