from dataclasses import dataclass, field


@dataclass
class Member:
    name: str
    borrowed: list[str] = field(default_factory=list)
