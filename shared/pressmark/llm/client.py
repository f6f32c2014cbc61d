"""One call to a server of the chat-completions protocol, such as llama.cpp, Ollama, vLLM or a hosted one."""

import json
import re
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from pressmark.errors import InputError
from pressmark.llm.prompt import MAX_CHOICES, Prompt

_TUNING = {"temperature": 0, "max_tokens": 1500}
"""Hosted reasoning models refuse both, and are then asked without them."""
_MAX_ANSWER_BYTES = 1 << 20
_MAX_REASON = 500
_MAX_RETRY_SECONDS = 3600
_MAX_TOKENS = 10_000_000
_CURES = {
    401: "Check PRESSMARK_LLM_KEY.",
    402: "Check the account's credit.",
    403: "Check PRESSMARK_LLM_KEY.",
    404: "Check PRESSMARK_LLM_URL, which usually ends in /v1, and PRESSMARK_LLM_MODEL.",
    405: "Check PRESSMARK_LLM_URL.",
}
_TOO_LONG = re.compile(r"context[ _](size|length|window)")
_THOUGHTS = re.compile(r"\A.*</think>", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Reply:
    """The candidates that the model chose, best first, and why. If it `is_failure`, what went wrong."""

    subjects: Sequence[str]
    reason: str
    is_failure: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0


class RejectedError(Exception):
    """The server refuses this request, as one that is too long. Other books may fare better."""


class AwayError(Exception):
    """The model cannot be asked at present, about any book."""

    def __init__(
        self, message: str, retry_after: float = 0, *, is_lasting: bool = False, was_sent: bool = True
    ) -> None:
        """`is_lasting` says that a short wait will not cure it."""
        super().__init__(message)
        self.retry_after, self.is_lasting, self.was_sent = retry_after, is_lasting, was_sent


class ChatClient:
    """Safe to share between threads. No reply or error that it gives holds the key or the address."""

    def __init__(self, url: str, model: str, key: str | None, timeout: float, use_proxy: bool = True) -> None:
        if key and not (key.isascii() and key.isprintable()):
            raise InputError("PRESSMARK_LLM_KEY holds characters that no key has.")
        try:
            base = httpx.URL(url)
        except httpx.InvalidURL:
            raise InputError("PRESSMARK_LLM_URL must be like http://127.0.0.1:8080/v1.") from None
        path = base.path.rstrip("/").removesuffix("/chat/completions")
        self._url = base.copy_with(path=f"{path}/chat/completions")
        self._model, self._key, self._timeout, self._tuning = model, key, timeout, _TUNING
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
            trust_env=use_proxy,
        )

    def ask(self, prompt: Prompt) -> Reply:
        """Makes one call, and retries nothing. Raises `RejectedError` or `AwayError`."""
        tuning = self._tuning
        response, body = self._post({"model": self._model, **prompt.to_json(), **tuning})
        status = response.status_code
        if response.is_success:
            return self._reply(body, prompt.ids)
        said = f"The model's server answered {status}."
        text = body.decode(errors="replace")
        if status in _CURES or response.is_redirect:
            raise AwayError(f"{said} {_CURES.get(status, _CURES[405])}", is_lasting=True)
        if status in (400, 422) and any(name in text for name in tuning):
            self._tuning = {}
            raise AwayError(f"{said} It is asked again without {' and '.join(tuning)}.")
        if status == 413 or _TOO_LONG.search(text):  # older llama.cpp says so with a 500
            raise RejectedError(
                "The prompt is longer than the model's context. Give the server a larger one."
            )
        if status in (408, 409, 429) or status >= 500:
            raise AwayError(said, _retry_after(response.headers.get("Retry-After", "")))
        raise RejectedError(f"{said} It must support a response_format of type json_schema. See its log.")

    def _post(self, request: Mapping[str, Any]) -> tuple[httpx.Response, bytes]:
        deadline, body = time.monotonic() + self._timeout, bytearray()
        try:
            with self._http.stream("POST", self._url, json=request) as response:
                for block in response.iter_bytes():
                    body += block
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("The answer trickles.")
                    if len(body) > _MAX_ANSWER_BYTES:
                        raise RejectedError("The model's answer is longer than 1 MB.")
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise AwayError("The model's server cannot be reached.", was_sent=False) from None
        except httpx.TimeoutException:
            raise AwayError(f"The model did not answer within {self._timeout:g} seconds.") from None
        except httpx.HTTPError as error:
            raise AwayError(f"The call to the model broke off ({type(error).__name__}).") from None
        return response, bytes(body)

    def _reply(self, body: bytes, offered: Collection[str]) -> Reply:
        try:
            answer = json.loads(body)
            choice = answer["choices"][0]
            message, ending = dict(choice["message"]), choice.get("finish_reason")
        except (ValueError, LookupError, TypeError, RecursionError):
            raise AwayError("The model's server answered with no chat completion.") from None
        usage = answer["usage"] if isinstance(answer.get("usage"), dict) else {}
        tokens = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
        found = _object_in(message.get("content"))
        named = found.get("subjects")
        if message.get("refusal") or ending == "content_filter":
            failure = "The model refused to read the book."
        elif not isinstance(named, list):
            is_cut = ending == "length"
            failure = (
                f"The model's answer {'was cut off' if is_cut else 'is not the JSON that was asked for'}."
            )
        else:
            chosen = list(dict.fromkeys(each for each in named if isinstance(each, str) and each in offered))
            if chosen or not named:
                return Reply(chosen[:MAX_CHOICES], self._as_text(found.get("reason")), False, *tokens)
            failure = "The model chose none of the subjects that it was offered."
        return Reply([], failure, True, *tokens)

    def _as_text(self, reason: object) -> str:
        """One line of printable text, which no terminal takes for a command."""
        text = reason if isinstance(reason, str) else ""
        printable = "".join(each for each in " ".join(text.split()) if each.isprintable())
        return (printable.replace(self._key, "…") if self._key else printable)[:_MAX_REASON]


def _object_in(content: object) -> dict[str, Any]:
    """A server that does not enforce the schema lets a model think aloud first, or fence its JSON."""
    with suppress(ValueError, RecursionError):
        if isinstance(content, str):
            text = content if content.lstrip().startswith("{") else _THOUGHTS.sub("", content)
            return dict(json.JSONDecoder().raw_decode(text, text.index("{"))[0])
    return {}


def _count(value: object) -> int:
    return value if isinstance(value, int) and 0 <= value <= _MAX_TOKENS else 0


def _retry_after(header: str) -> float:
    """From seconds or from a date."""
    try:
        seconds = (
            float(header) if header[:1].isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
        )
    except ValueError:
        return 0
    return min(max(seconds, 0), _MAX_RETRY_SECONDS)
