import json
import subprocess
import sys
import zipfile
from pathlib import Path

from crosswire import __version__

ROOT = Path(__file__).resolve().parents[1]


def test_a_wheel_carries_the_plugin_and_installs_it_outside_the_checkout(vault, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    (tmp_path / "site/crosswire/plugin/styles.css").write_text("/* from the wheel */")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))

    assert vault.run("install", vault.root).returncode == 0
    installed = vault.root / ".obsidian/plugins/crosswire"
    assert (installed / "styles.css").read_text() == "/* from the wheel */"
    assert json.loads((installed / "manifest.json").read_text())["version"] == __version__
    assert "obsidian" in (installed / "main.js").read_text("utf-8")
