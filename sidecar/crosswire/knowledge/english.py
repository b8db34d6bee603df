"""The closed classes of English words that the default extractor goes by, in place of a tagger."""

from crosswire.protocol.knowledge import Predicate


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = word_set("a an the this that these those its their our your his her my each every any all some both no")
NUMBERS = word_set("one two three four five six seven eight nine ten eleven twelve several")
MODALS = word_set("can cannot could may might must shall should will would do does did to")
BE = word_set("am is are was were be been being")
NEGATIONS = word_set("not never no cannot don't doesn't didn't isn't aren't wasn't won't can't shouldn't mustn't")
ADVERBS = word_set(
    """also always already currently directly usually often only still now then just even very longer however thus
    therefore instead again first mainly mostly simply typically actually really quite rather too yet here there"""
)
PREPOSITIONS = word_set(
    """of in on at by for from with without to into onto over under about against between among across through during
    before after above below within via per as than like upon around behind towards toward up out off down"""
)
FUNCTION_WORDS = (
    DETERMINERS
    | MODALS
    | BE
    | NEGATIONS
    | ADVERBS
    | PREPOSITIONS
    | word_set(
        """and or but nor so if unless because since while whereas although though when whenever where whether until
        whatever whoever whichever someone anyone everyone nobody none
        which who whom whose what why how i me we us you he him she it they them itself themselves have has had having
        such other another same more most less many much few either neither etc e.g i.e vs something anything nothing
        everything it's that's there's we're they're i'm we'll we've i've you're let's"""
    )
)

# Verbs that name a relation. Many are nouns too, so their bare form counts only where a verb must stand.
VERBS = word_set(
    """use depend require contain include comprise consist belong replace supersede extend implement call invoke rely
    provide produce consume send receive read write store load run own manage maintain create build generate publish
    subscribe emit trigger cause prevent protect mitigate block enable allow support need feed power host serve handle
    connect integrate talk communicate wrap expose validate verify check sign encrypt authenticate issue query monitor
    lead report work found develop design define describe affect reduce increase improve inherit derive base back make
    configure deploy route forward push pull fetch return accept reject notify control drive fund acquire supply employ
    schedule process render parse convert compute track update delete remove add keep hold give take get become mean
    refer stand apply address solve fix test review approve relate link cache index log"""
)
IRREGULAR = {
    "sent": "send",
    "wrote": "write",
    "written": "write",
    "ran": "run",
    "built": "build",
    "fed": "feed",
    "led": "lead",
    "made": "make",
    "driven": "drive",
    "kept": "keep",
    "held": "hold",
    "gave": "give",
    "given": "give",
    "took": "take",
    "taken": "take",
    "became": "become",
    "wrapped": "wrap",
    "emitted": "emit",
    "controlled": "control",
    "referred": "refer",
    "logged": "log",
}
# What a sentence or task opens with when it is an order, and not a name.
IMPERATIVES = VERBS | word_set("see set ensure show let note try move change start stop open close find follow avoid")


def _inflections(verb: str) -> tuple[str, str]:
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies", verb[:-1] + "ied"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s"), verb.removesuffix("e") + "ed"


INFLECTED = {form: verb for verb in VERBS for form in _inflections(verb)} | IRREGULAR
PREDICATE_OF_VERB: dict[str, Predicate] = {
    "contain": "contains",
    "include": "contains",
    "comprise": "contains",
    "consist": "contains",
    "belong": "part_of",
    "define": "defines",
}

# Headings and file names that say what a text is, and not what it is about.
BOILERPLATE = word_set(
    """overview introduction intro summary background context conclusion reference seealso note readme index task spec
    plan design proposal research requirement implementationplan implementationtask description status example source
    link todo untitled quickstart content tableofcontent appendix changelog furtherreading related why
    decision consequence"""
)
