"""The optional extractors. Each needs the extra of its provider's name, so it is imported only when chosen."""

import importlib

from crosswire.errors import UnavailableError
from crosswire.knowledge.choice import Choice
from crosswire.knowledge.extractors.base import Extractor


def open_extractor(choice: Choice) -> Extractor:
    try:
        module = importlib.import_module(f"{__name__}.with_{choice.provider}")
    except ModuleNotFoundError as error:
        raise UnavailableError(
            f"The {choice.provider} extractor lacks {error.name}. Run: pip install 'crosswire[{choice.provider}]'"
        ) from None
    extractor: Extractor = module.EXTRACTOR(choice)
    return extractor
