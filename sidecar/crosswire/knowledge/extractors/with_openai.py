import openai

from crosswire.knowledge.choice import Choice
from crosswire.knowledge.extractors import language_model as lm
from crosswire.knowledge.extractors.base import Extractor, Outcome

_REASONING_MODELS = ("gpt-5", "gpt-6")


class OpenAIExtractor(Extractor):
    def __init__(self, choice: Choice) -> None:
        super().__init__(choice)
        self._client = openai.OpenAI(
            api_key=lm.key_for(choice),
            base_url=choice.url,
            timeout=choice.timeout_seconds,
            max_retries=choice.retries,
            http_client=openai.DefaultHttpxClient(**lm.http_options(choice)),
        )

    def extract(self, text: str) -> Outcome:
        try:
            reply = self._client.chat.completions.create(
                model=self.choice.model_name,
                messages=[{"role": "system", "content": lm.INSTRUCTIONS}, {"role": "user", "content": text}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "knowledge_graph", "schema": lm.SCHEMA, "strict": True},
                },
                max_completion_tokens=self.choice.max_reply_tokens,
                # Thinking is paid for out of the same tokens as the reply.
                reasoning_effort="low" if self.choice.model_name.startswith(_REASONING_MODELS) else openai.omit,
                store=False,
            )
        except openai.APIStatusError as error:
            lm.fail_for_status(self.choice, error.status_code)
        except openai.APIConnectionError as error:
            lm.fail_for_connection(self.choice, isinstance(error, openai.APITimeoutError))
        answer, usage = reply.choices[0], reply.usage
        is_refused = answer.message.refusal or answer.finish_reason == "content_filter"
        failure = lm.REFUSED if is_refused else lm.CUT_OFF if answer.finish_reason == "length" else ""
        tokens = (usage.prompt_tokens, usage.completion_tokens) if usage else (None, None)
        return lm.outcome_of(answer.message.content, failure, *tokens)

    def close(self) -> None:
        self._client.close()


EXTRACTOR = OpenAIExtractor
