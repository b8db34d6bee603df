from datetime import date

import click
from msgspec.structs import replace

from crosswire.cli.findings import show_findings, tally
from crosswire.cli.options import as_of_option, plan_option
from crosswire.cli.output import bold, counted, dim, say, say_json, warn
from crosswire.cli.target import Target, on_vault
from crosswire.cli.team_options import server_option, team_password
from crosswire.protocol.base import SEVERITIES, Severity, rank
from crosswire.protocol.findings import HEALTH, HealthParams, HealthReply
from crosswire.vault.location import Place, repository_around

SEVERITY = click.Choice(SEVERITIES, case_sensitive=False)


@click.command("health")
@plan_option
@click.option("--severity", type=SEVERITY, help="Show only findings this severe or worse.")
@click.option("--fail-on", type=SEVERITY, help="Exit with 1 if a finding is this severe or worse.")
@as_of_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "sarif"]),
    default="text",
    help="Write annotations for GitHub Actions, or a SARIF log.",
)
@click.option("--dismissed", is_flag=True, help="Show the dismissed findings instead.")
@click.option("--team", is_flag=True, help="First ask the team's graph server for overlaps with other vaults.")
@server_option
@on_vault
def command(
    target: Target,
    plan: str | None,
    severity: Severity | None,
    fail_on: Severity | None,
    as_of: date | None,
    form: str,
    dismissed: bool,
    team: bool,
    server: str | None,
) -> None:
    """List the findings, worst first."""
    # `--severity` narrows what is shown, never what fails.
    asked = max(severity, fail_on or severity, key=rank) if severity else None
    params = HealthParams(plan=plan, severity=asked, as_of=as_of)
    if team or server:
        params = replace(params, team=True, server=server, password=team_password())
    health = target.ask(HEALTH, params)
    fails = fail_on and any(rank(finding.severity) <= rank(fail_on) for finding in health.findings)
    health = replace(
        health, findings=[each for each in health.findings if rank(each.severity) <= rank(severity or "info")]
    )

    if form in ("github", "sarif"):
        _show_for_ci(health, form, target.place)
    elif target.json or form == "json":
        say_json(health)
    elif dismissed:
        show_findings(health.dismissed)
        say(f"{counted(len(health.dismissed), 'dismissed finding')}. `crosswire dismiss --undo ID` brings one back.")
    else:
        _show(health)
    for warning in health.warnings:
        warn(warning)
    for each in health.incomplete:
        warn(f"{each.kind}: {each.reason}", prefix="Not checked")
    if fails:
        click.get_current_context().exit(1)


def _show(health: HealthReply) -> None:
    show_findings(health.findings)
    extent = f" in {counted(health.tasks, 'task')} and {counted(health.notes, 'note')}"
    extent += " so far" * bool(health.incomplete) + (
        f", {len(health.dismissed):,} dismissed." if health.dismissed else "."
    )
    say(bold(tally(health.findings)), extent)
    if not health.tasks:
        say(dim("No plans were recognised. A task is a note whose front matter has status, and files or depends_on."))


def _show_for_ci(health: HealthReply, form: str, place: Place) -> None:
    from crosswire.cli.ci_formats import github_annotations, sarif_log

    inside = place.vault.relative_to(repository_around(place.vault) or place.vault)
    prefix = "".join(f"{part}/" for part in inside.parts)
    if form == "sarif":
        say_json(sarif_log(health, prefix))
    else:
        for line in github_annotations(health.findings, prefix):
            click.echo(line)
