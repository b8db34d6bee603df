from dataclasses import dataclass

from catalogue import Variety


@dataclass(frozen=True)
class Packet:
    variety: Variety
    harvest_year: int
