"""Relations between concepts, on the terminal."""

from crosswire.cli.output import dim, place, say, styled
from crosswire.protocol.knowledge import Statement


def show_statement(statement: Statement, with_source: bool = True) -> None:
    verb = statement.wording or statement.predicate.replace("_", " ")
    say(
        "  ",
        statement.subject,
        styled(f" —{verb}→ ", fg="yellow"),
        statement.object,
        dim(f"  {statement.confidence:.2f}"),
    )
    if with_source:
        say("    ", place(statement.path, statement.line), "  ", dim(f"“{statement.quote}”"))
