"""Builds the Obsidian plugin into the wheel, so that `crosswire install` works outside a checkout."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PluginBuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install finds the plugin in the checkout.
        if version == "editable":
            return
        npm = shutil.which("npm")
        if not npm:
            raise RuntimeError(
                "Building Crosswire needs Node 20.19 or later, for the Obsidian plugin; npm was not found."
            )
        root = Path(self.root)
        if not (root / "node_modules/esbuild").is_dir():
            subprocess.run([npm, "ci", "--omit=dev", "--no-audit", "--no-fund"], cwd=root, check=True)
        subprocess.run([npm, "run", "build"], cwd=root, check=True)
        build_data["force_include"][str(root / "obsidian-plugin/dist")] = "crosswire/plugin"
