import anthropic

from crosswire.knowledge.choice import Choice
from crosswire.knowledge.extractors import language_model as lm
from crosswire.knowledge.extractors.base import Extractor, Outcome

_FAILURES = {"max_tokens": lm.CUT_OFF, "model_context_window_exceeded": lm.CUT_OFF, "refusal": lm.REFUSED}


class AnthropicExtractor(Extractor):
    def __init__(self, choice: Choice) -> None:
        super().__init__(choice)
        self._client = anthropic.Anthropic(
            api_key=lm.key_for(choice),
            base_url=choice.url,
            timeout=choice.timeout_seconds,
            max_retries=choice.retries,
            http_client=anthropic.DefaultHttpxClient(**lm.http_options(choice)),
        )

    def extract(self, text: str) -> Outcome:
        try:
            reply = self._client.messages.create(
                model=self.choice.model_name,
                system=lm.INSTRUCTIONS,
                messages=[{"role": "user", "content": text}],
                output_config={"format": {"type": "json_schema", "schema": lm.SCHEMA}},
                max_tokens=self.choice.max_reply_tokens,
            )
        except anthropic.APIStatusError as error:
            lm.fail_for_status(self.choice, error.status_code)
        except anthropic.APIConnectionError as error:
            lm.fail_for_connection(self.choice, isinstance(error, anthropic.APITimeoutError))
        content = "".join(block.text for block in reply.content if block.type == "text")
        failure = _FAILURES.get(reply.stop_reason or "", "")
        return lm.outcome_of(content, failure, reply.usage.input_tokens, reply.usage.output_tokens)

    def close(self) -> None:
        self._client.close()


EXTRACTOR = AnthropicExtractor
