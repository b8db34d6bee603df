"""Every request, reply and push, defined once. `shared-schema/` is generated from these modules."""

import importlib
import pkgutil
from typing import Any

from crosswire.protocol.base import Operation, Push


def _declared() -> list[object]:
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return [value for module in modules for value in vars(module).values()]


def all_operations() -> dict[str, Operation[Any, Any]]:
    return {value.name: value for value in _declared() if isinstance(value, Operation)}


def all_pushes() -> dict[str, Push[Any]]:
    return {value.name: value for value in _declared() if isinstance(value, Push)}
