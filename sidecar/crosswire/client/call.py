"""Calling an operation, wherever the engine is."""

from collections.abc import Callable
from typing import Any

from crosswire.client.access import sidecar_or_lock
from crosswire.client.connection import SidecarGoneError
from crosswire.protocol.base import Operation, P, R
from crosswire.protocol.index import STATUS_CHANGED, StatusReply
from crosswire.protocol.wire import checked, shaped
from crosswire.vault.location import Place

StatusHandler = Callable[[StatusReply], None]


def call(place: Place, operation: Operation[P, R], params: P, on_status: StatusHandler | None = None) -> R:
    params = checked(params, operation.name)
    try:
        return _call(place, operation, params, on_status)
    except SidecarGoneError:
        # As when Obsidian is closed meanwhile. A write may have been carried out, so it is not repeated.
        if operation.writes:
            raise
    return _call(place, operation, params, on_status)


def _call(place: Place, operation: Operation[P, R], params: P, on_status: StatusHandler | None) -> R:
    def on_push(method: str, payload: Any) -> None:
        if on_status and method == STATUS_CHANGED.name:
            on_status(payload if isinstance(payload, StatusReply) else shaped(payload, StatusReply))

    with sidecar_or_lock(place, on_push if on_status else None) as sidecar:
        if sidecar:
            return sidecar.call(operation, params)
        import asyncio

        from crosswire.engine.engine import Engine

        async def alone() -> R:
            engine = Engine(place, (lambda push, payload: on_push(push.name, payload)) if on_status else None)
            try:
                return await engine.call(operation, params)
            finally:
                await engine.close()

        return asyncio.run(alone())
