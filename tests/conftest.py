import pytest

from tests.support import Vault


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test touches the user's own index, settings or git configuration, and none gets a model unless it asks."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CROSSWIRE_HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    (home / "models.toml").write_text('static = "off"\ncontextual = "off"\n')
    return home


@pytest.fixture
def vault(tmp_path):
    vault = Vault(tmp_path / "vault")
    with vault.cleanup:
        yield vault
