import os
from contextlib import ExitStack
from itertools import count

import pytest

from scripts import graph_servers
from tests.support import Vault, git
from tests.team.support import REMOTE, query


def started(kind, *arguments, **options):
    try:
        return kind(*arguments, **options)
    except graph_servers.ServerMissingError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def falkordb(tmp_path_factory):
    """FalkorDB's image cuts long results, so this one does too, and far sooner."""
    folder = tmp_path_factory.mktemp("falkordb")
    options = ["RESULTSET_SIZE", "50", "TIMEOUT_MAX", "50000", "IMPORT_FOLDER", f"{folder}/"]
    with started(graph_servers.falkordb, folder, module_options=options) as server:
        yield server


@pytest.fixture(scope="session")
def arcadedb(tmp_path_factory):
    with started(graph_servers.arcadedb, tmp_path_factory.mktemp("arcadedb")) as server:
        yield server


GRAPHS = count()


@pytest.fixture
def url(falkordb):
    """An empty graph."""
    return f"{falkordb.url}{next(GRAPHS)}"


@pytest.fixture(params=["falkordb", "bolt"])
def either_url(request):
    if request.param == "falkordb":
        return request.getfixturevalue("url")
    url = request.getfixturevalue("arcadedb").url
    query(url, "MATCH (n) DETACH DELETE n")
    return url


@pytest.fixture
def own_server(tmp_path):
    """Starts a FalkorDB that the test may kill."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(
            started(graph_servers.falkordb, tmp_path, *arguments, **options)
        )


@pytest.fixture
def clone(tmp_path):
    """Makes a vault at the top of a repository with this remote."""
    with ExitStack() as stack:

        def make(name, files, remote=REMOTE):
            vault = Vault(tmp_path / name).write(files)
            stack.enter_context(vault.cleanup)
            git(vault.root, "init", "--quiet")
            git(vault.root, "remote", "add", "origin", remote)
            return vault

        yield make
