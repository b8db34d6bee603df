from dataclasses import dataclass


@dataclass(frozen=True)
class Variety:
    name: str
    family: str
