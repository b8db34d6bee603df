"""What one settling of the graph changed: all that a rule needs to know which findings to look at again."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from crosswire.formats.facts import Entity
from crosswire.graph.view import WORK_TYPES, type_of
from crosswire.protocol.base import Edge, Relation
from crosswire.store.work import Claim


@dataclass
class Change:
    # Files whose content changed, or that are gone.
    paths: set[str] = field(default_factory=set)
    # Entities that appeared, changed or went away, with what they were before.
    before: dict[str, Entity | None] = field(default_factory=dict)
    # Those, and entities whose edges or standing changed.
    touched: set[str] = field(default_factory=set)
    # Entities that were finished or reopened, or moved to another parent.
    reordered: set[str] = field(default_factory=set)
    # Names that gained or lost a holder.
    names: set[str] = field(default_factory=set)
    # Edges and claims that were added or removed.
    edges: defaultdict[Relation, list[Edge]] = field(default_factory=lambda: defaultdict(list))
    claims: set[Claim] = field(default_factory=set)
    # Entities with values of their own whose inherited values may have changed.
    heirs: set[str] = field(default_factory=set)

    @cached_property
    def work(self) -> list[str]:
        """The plans, tasks and features among those touched, once the graph is settled."""
        return [each for each in self.touched if type_of(each) in WORK_TYPES]

    def edges_of(self, relation: Relation) -> list[Edge]:
        return self.edges[relation]
