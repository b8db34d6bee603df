from members import Member


def lend(member: Member, variety: str) -> None:
    member.borrowed.append(variety)
