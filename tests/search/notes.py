"""Notes that several tests use."""

from tests.support import task

TOPICS = {
    "Kennel.md": "Our dog needs walking twice a day, and barks at the postman.",
    "Garage.md": "The car needs new tyres and an oil change before winter.",
    "Kitchen.md": "Simmer the onions and carrots, then blend the soup.",
    "Money.md": "The invoice from the bank is overdue, with interest to pay.",
}

WORK = {
    "T-1": (
        "Export reports as CSV",
        "Users need to download any report as a CSV file, so that they can open it in a spreadsheet. Add an export "
        "button to the report page that keeps the current filters.",
    ),
    "T-2": (
        "Let people save a report to a spreadsheet file",
        "The report page should offer a download of the filtered data in CSV format, for use in Excel or another "
        "spreadsheet.",
    ),
    "T-3": ("Lock accounts after failed logins", "After five wrong passwords, refuse sign-in for fifteen minutes."),
    "T-4": ("Compress uploaded photos", "Shrink images on upload, so that galleries load quickly on phones."),
}


def work(id, title=None, text=None, status="todo", **fields):
    title, text = title or WORK[id][0], text or WORK[id][1]
    return {f"{id}.md": task(id, status, text, title=title, **{"depends_on": [], **fields})}


def all_work():
    return {path: text for id in WORK for path, text in work(id).items()}


def paths(reply):
    return [hit["path"] for hit in reply["hits"]]


def marked(hit):
    units = hit["snippet"].encode("utf-16-le")
    return [units[2 * start : 2 * end].decode("utf-16-le") for start, end in hit["matches"]]
