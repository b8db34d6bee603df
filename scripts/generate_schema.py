"""Write `shared-schema/protocol.schema.json` from `crosswire.protocol`. `npm run schema` also makes the TypeScript."""

import json
from pathlib import Path
from typing import Any

import msgspec

from crosswire.protocol import all_operations, all_pushes
from crosswire.protocol.base import PROTOCOL_VERSION, Params
from crosswire.protocol.session import Endpoint

SCHEMA_FILE = Path(__file__).resolve().parents[1] / "shared-schema/protocol.schema.json"


def record(properties: dict[str, Any], **annotations: str) -> dict[str, Any]:
    return {**annotations, "type": "object", "properties": properties, "required": list(properties)}


def protocol_schema() -> str:
    operations = dict(sorted(all_operations().items()))
    pushes = dict(sorted(all_pushes().items()))
    types: list[type] = [Endpoint, *(push.payload for push in pushes.values())]
    types += [shape for operation in operations.values() for shape in (operation.params, operation.reply)]
    references, definitions = msgspec.json.schema_components(types)
    reference = dict(zip(types, references, strict=True))

    # A default lets a client leave a field out of a request, but the sidecar sends every field.
    _, in_requests = msgspec.json.schema_components([shape for shape in types if issubclass(shape, Params)])
    for name, definition in definitions.items():
        if name not in in_requests and "properties" in definition:
            definition["required"] = list(definition["properties"])

    methods = {
        name: record({"params": reference[each.params], "reply": reference[each.reply]}, description=each.summary)
        for name, each in operations.items()
    }
    protocol = {
        "version": {"const": PROTOCOL_VERSION},
        "endpoint": reference[Endpoint],
        "methods": record(methods, title="Methods"),
        "pushes": record({name: reference[push.payload] for name, push in pushes.items()}, title="Pushes"),
    }
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **record(protocol, title="Protocol"),
        "$defs": dict(sorted(definitions.items())),
    }
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    SCHEMA_FILE.write_text(protocol_schema(), "utf-8", newline="\n")
