"""Addresses, passwords, TLS, and the names of repositories."""

import subprocess
from pathlib import Path

import pytest

from crosswire.errors import InvalidRequestError, SettingsError, UnavailableError
from crosswire.team.address import Address
from crosswire.team.membership import Membership
from crosswire.team.repositories import repository_name
from scripts.graph_servers import BOLT_PASSWORD
from tests.support import git, task
from tests.team.support import configure, gathered

PASSWORD = "s3cr/et@pw"
IN_URL = "s3cr%2Fet%40pw"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("falkor://localhost", "falkor://localhost:6379/crosswire"),
        ("FALKORS://ana:s3cr@Host:1/my%20graph/", "falkors://ana@host:1/my%20graph"),
        ("bolt://[::1]", "bolt://[::1]:7687"),
        ("neo4j+s://:s3cr@host/team", "neo4j+s://host:7687/team"),
    ],
)
def test_addresses(url, shown):
    assert str(Address.parse(url)) == shown
    assert "s3cr" not in repr(Address.parse(url))


@pytest.mark.parametrize(
    "url",
    ["localhost:6379", "http://:s3cr@host", "falkor://:s3cr/et@host", "bolt://ana:s3cr", "falkor://host?password=s3cr"],
)
def test_a_wrong_address_is_not_repeated(url):
    with pytest.raises(InvalidRequestError) as raised:
        Address.parse(url)
    assert "s3cr" not in str(raised.value)


@pytest.mark.parametrize(
    "line", ['pasword = "s3cr"', 'password = ["s3cr"]', "password = s3cr", 'server = "x://:s3cr@h"']
)
def test_faulty_settings_are_not_quoted(vault, private_home, line):
    (private_home / "team.toml").write_text(line)
    with pytest.raises(SettingsError, match=r"team\.toml") as raised:
        vault.ask("sync")
    assert "s3cr" not in f"{raised.value}{vault.ask('status')}"
    assert vault.ask("health")["findings"] == []


def test_a_stored_password_goes_only_to_its_own_server(vault):
    configure(server="falkors://ana@host/team", password=PASSWORD)
    membership = Membership(vault.place)
    assert membership.address().password == membership.address("falkors://host/other").password == PASSWORD
    assert [membership.address(url).password for url in ("falkor://host/team", "falkors://other/team")] == ["", ""]


def test_a_password_is_used_and_never_kept(vault, own_server, private_home, monkeypatch):
    url = own_server("--requirepass", PASSWORD).url
    vault.write({"a.md": task("A")})
    with pytest.raises(UnavailableError, match="needs a password"):
        vault.ask("sync", server=url)
    with pytest.raises(UnavailableError, match="refused the user name or password"):
        vault.ask("sync", server=url, password="wrong")
    replies = [vault.ask("sync", server=url.replace("//", f"//:{IN_URL}@")), vault.ask("status")]
    kept = b"".join(file.read_bytes() for file in private_home.rglob("*") if file.is_file())
    assert b"s3cr" not in kept + str(replies).encode()
    monkeypatch.setenv("CROSSWIRE_TEAM_PASSWORD", PASSWORD)
    assert vault.run("sync", "--verify").returncode == 0


def test_a_wrong_password_over_bolt(vault, arcadedb):
    with pytest.raises(UnavailableError, match="refused the user name or password"):
        vault.ask("sync", server=arcadedb.url.replace(BOLT_PASSWORD, "wrong"))


def test_tls_checks_the_certificate_and_its_name(vault, own_server, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *request.split(), *names], check=True, capture_output=True)
    options = ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
    by_number = own_server(*options, tls=True).url
    by_name = by_number.replace("127.0.0.1", "localhost")
    vault.write({"a.md": task("A")})
    with pytest.raises(UnavailableError, match="certificate"):
        vault.ask("sync", server=by_name)
    configure(ca_file=certificate)
    with pytest.raises(UnavailableError, match="mismatch"):
        vault.ask("sync", server=by_number)
    assert vault.ask("sync", server=by_name)["nodes"] == 2


@pytest.mark.parametrize(
    ("name", "remotes"),
    {
        "github.com/acme/shop": [
            "https://github.com/acme/shop",
            "https://x-access-token:t0k/e@n@GitHub.com:443/Acme/Shop.git/",
            "https://www.github.com/acme/shop.git?token=t0k",
            "git@github.com:acme/shop.git",
            "github.com:/acme/shop",
            "ssh://git@ssh.github.com:443/acme/shop.git",
            "git://github.com/acme/shop",
            "helper::https://t0k@github.com/acme/shop",
        ],
        "dev.azure.com/acme/my web/shop": [
            "https://acme@dev.azure.com/acme/My%20Web/_git/shop",
            "git@ssh.dev.azure.com:v3/acme/My%20Web/shop",
            "https://acme.visualstudio.com/DefaultCollection/My%20Web/_git/shop",
        ],
        "bitbucket.acme.com/web/shop": [
            "https://bitbucket.acme.com/scm/web/shop.git",
            "ssh://git@bitbucket.acme.com:7999/web/shop.git",
        ],
        "desk/repos/shop": ["/repos/shop.git", "file:///repos/shop/.git", "../shop", "ssh://desk/repos/shop.git"],
    }.items(),
)
def test_every_form_of_a_remote_has_one_name(name, remotes):
    assert {repository_name(remote, Path("/repos/mine"), "desk") for remote in remotes} == {name}


def test_a_local_clone_and_a_fork_share_files_with_their_origin(vault, clone, url, tmp_path):
    notes = {"a.md": task("A", files=["a.py"])}
    git(vault.write(notes).root, "init", "--quiet")
    fork = clone("fork", notes)
    git(fork.root, "remote", "add", "upstream", vault.root)
    for each in (vault, clone("copy", notes, vault.root), fork):
        each.ask("sync", server=url)
    assert gathered(url, "MATCH (f:File)", "size(f.vaults)") == [3]


def test_a_short_form_of_a_remote_is_spelt_out(clone, url):
    vault = clone("ana", {"a.md": task("A", files=["a.py"])}, "work:shop")
    git(vault.root, "config", "url.https://t0k@example.com/acme/.insteadOf", "work:")
    vault.ask("sync", server=url)
    assert gathered(url, "MATCH (f:File)", "f.repository") == ["example.com/acme/shop"]
