import os

import pytest

from crosswire.errors import UnavailableError
from crosswire.search.models import ModelSettings, download_model, find_model
from tests.code.projects import with_code

CODE = {
    "auth.py": "def hash_password(raw): ...\ndef send_email(to): ...",
    "image.ts": "/** Make a picture smaller. */\nexport function fit() {}",
}


def first_hit(vault, query, **params):
    return vault.ask("search", query=query, type="code", **params)["hits"][0]["title"]


def test_code_is_found_by_meaning(vault, private_home):
    name = ModelSettings().contextual
    try:
        find_model("contextual", name) or download_model("contextual", name, lambda done, total: None)
    except UnavailableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    (private_home / "models.toml").write_text('static = "off"\n')
    with_code(vault, CODE)
    assert first_hit(vault, "encrypt login credentials") == "hash_password"
    assert first_hit(vault, "shrink photo", strategy="semantic") == "fit"
    vault.write({"auth.py": "def check_passphrase(raw): ..."})
    assert first_hit(vault, "encrypt login credentials") == "check_passphrase"


def test_without_a_model_the_answer_says_what_it_lacks(vault):
    reply = with_code(vault, CODE).ask("search", query="password", type="code")
    assert (reply["hits"][0]["title"], reply["weights"]) == ("hash_password", {"lexical": 1})
    assert "words alone" in reply["warnings"][0]
    with pytest.raises(UnavailableError):
        first_hit(vault, "password", strategy="semantic")
