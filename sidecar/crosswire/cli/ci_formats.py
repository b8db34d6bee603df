"""Findings, for a CI system to read."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from crosswire import __version__
from crosswire.cli.output import plain
from crosswire.protocol.findings import Finding, HealthReply, Subject

GITHUB_LEVELS = {"critical": "error", "warning": "warning", "info": "notice"}
SARIF_LEVELS = {"critical": "error", "warning": "warning", "info": "note"}
SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def _path(subject: Subject, vault_prefix: str) -> str:
    """CI systems want paths from the root of the repository."""
    return vault_prefix + subject.path if subject.origin == "vault" else subject.path


def _located(finding: Finding) -> list[Subject]:
    return [subject for subject in finding.subjects if subject.origin != "team" and subject.path]


def github_annotations(findings: Sequence[Finding], vault_prefix: str) -> Iterator[str]:
    def data(text: str) -> str:
        return plain(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))

    def attribute(text: str) -> str:
        return data(text).replace(":", "%3A").replace(",", "%2C")

    for finding in findings:
        message = data(f"{finding.message}\n{finding.suggestion}")
        places = [f"file={attribute(_path(each, vault_prefix))},line={each.line}," for each in _located(finding)]
        for where in places or [""]:
            yield f"::{GITHUB_LEVELS[finding.severity]} {where}title=Crosswire {finding.kind}::{message}"


def sarif_log(health: HealthReply, vault_prefix: str) -> dict[str, object]:
    def text(message: str) -> dict[str, str]:
        # In a SARIF message, brackets make a link and braces a placeholder.
        escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
        return {"text": "".join(escapes.get(character, character) for character in message)}

    def location(subject: Subject) -> dict[str, object]:
        artifact = {"uri": quote(_path(subject, vault_prefix)), "uriBaseId": "%SRCROOT%"}
        return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": max(subject.line, 1)}}}

    def result(finding: Finding) -> dict[str, object]:
        locations = list(map(location, _located(finding)))
        return {
            "ruleId": finding.kind,
            "level": SARIF_LEVELS[finding.severity],
            "message": text(f"{finding.message} {finding.suggestion}"),
            "locations": locations[:1],
            "relatedLocations": [{"id": number, **each} for number, each in enumerate(locations[1:], 1)],
            "partialFingerprints": {"crosswireFinding/v1": finding.id},
        }

    kinds = sorted({finding.kind for finding in health.findings})
    rules = [{"id": kind, "shortDescription": text(kind.replace("_", " ").capitalize())} for kind in kinds]
    notes = [
        {"level": "warning", "message": text(f"{each.kind} is incomplete: {each.reason}")} for each in health.incomplete
    ]
    run = {
        "tool": {"driver": {"name": "Crosswire", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": list(map(result, health.findings)),
    }
    return {"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}
