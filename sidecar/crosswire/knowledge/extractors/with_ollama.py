import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
import ollama

from crosswire.errors import UnavailableError
from crosswire.knowledge.choice import Choice
from crosswire.knowledge.extractors import language_model as lm
from crosswire.knowledge.extractors.base import Extractor, NoReplyError, Outcome

FIRST_WAIT_SECONDS = 0.5


class OllamaExtractor(Extractor):
    def __init__(self, choice: Choice) -> None:
        super().__init__(choice)
        self._client = ollama.Client(choice.url, timeout=choice.timeout_seconds, **lm.http_options(choice))
        self._is_checked = choice.needs_consent

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            yield
        except ollama.ResponseError as error:
            if error.status_code == httpx.codes.NOT_FOUND:
                model = self.choice.model_name
                raise UnavailableError(f"Ollama does not have {model}. Run: ollama pull {model}") from None
            lm.fail_for_status(self.choice, error.status_code)
        except (ConnectionError, httpx.TransportError) as error:
            lm.fail_for_connection(self.choice, isinstance(error, httpx.TimeoutException))

    def _check_that_model_is_local(self) -> None:
        """A cloud model can be copied to any name. The server says so, in a field that the SDK leaves out."""
        with httpx.Client(base_url=self.choice.url, **lm.http_options(self.choice)) as client:
            shown = client.post(
                "/api/show", json={"model": self.choice.model_name}, timeout=self.choice.timeout_seconds
            )
        if not shown.is_success:
            raise ollama.ResponseError("", shown.status_code)
        if shown.json().get("remote_host"):
            raise UnavailableError(
                f"Ollama passes {self.choice.model_name} on to a remote service. Choose it by its own name, which ends"
                " in `cloud`, so that you are asked before anything is sent."
            )
        self._is_checked = True

    def extract(self, text: str) -> Outcome:
        # This SDK has no retries of its own.
        for attempt in range(self.choice.retries):
            try:
                return self._ask(text)
            except NoReplyError:
                time.sleep(FIRST_WAIT_SECONDS * 2**attempt)
        return self._ask(text)

    def _ask(self, text: str) -> Outcome:
        with self._translated_errors():
            if not self._is_checked:
                self._check_that_model_is_local()
            reply = self._client.chat(
                self.choice.model_name,
                [{"role": "system", "content": lm.INSTRUCTIONS}, {"role": "user", "content": text}],
                format=lm.SCHEMA,
                options={"temperature": 0, "num_predict": self.choice.max_reply_tokens},
                think=False,
            )
        failure = lm.CUT_OFF if reply.done_reason == "length" else ""
        return lm.outcome_of(reply.message.content, failure, reply.prompt_eval_count, reply.eval_count)

    def close(self) -> None:
        self._client.close()  # type: ignore[no-untyped-call]


EXTRACTOR = OllamaExtractor
