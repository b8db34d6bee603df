import pytest

from tests.git.repos import Repo, source


@pytest.fixture
def repo(tmp_path):
    """A vault that is also the repository of three files."""
    repo = Repo(tmp_path / "repo")
    with repo.cleanup:
        yield repo.commit(
            dict.fromkeys(["src/a.py", "src/b.py"], source()) | {"README.md": "# Read me\n"}, days_ago=100
        )
