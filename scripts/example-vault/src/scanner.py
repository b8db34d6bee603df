from checkout import lend
from members import Member


def scan(member: Member, barcode: str) -> None:
    lend(member, barcode.partition("/")[0])
