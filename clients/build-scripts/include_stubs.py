"""Brings the contract and its stubs into kgfusion-client from beside this folder."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "kgfusion/v1"


class IncludeStubs(BuildHookInterface):  # type: ignore[type-arg]  # Builds take any version of hatchling.
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not Path(self.root, PACKAGE).exists():  # A source archive already has them.
            build_data["force_include"][f"../proto/{PACKAGE}"] = PACKAGE
