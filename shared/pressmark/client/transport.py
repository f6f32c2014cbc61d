"""HTTP calls to a Pressmark service, with timeouts, retries and its errors as exceptions."""

import logging
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx

log = logging.getLogger(__name__)

_TOO_MANY = 429
_RETRIED = (502, 503, 504)
_MAX_PAUSE_SECONDS = 5.0


class ApiError(Exception):
    """The service refused the call. `problem` is its RFC 9457 document."""

    def __init__(self, status: int, problem: Mapping[str, Any]) -> None:
        super().__init__(problem.get("detail") or f"The service answered with status {status}.")
        self.status = status
        self.problem = problem


class UnreachableError(Exception):
    """The service did not answer, or said that it cannot for now."""


def route(*segments: object) -> str:
    """A path under /v1 in which each segment stays one segment, whatever it holds."""
    # Dots are escaped too, or an id such as ".." would be read as a step up.
    return "/v1/" + "/".join(quote(str(each), safe="@").replace(".", "%2E") for each in segments)


class Transport:
    def __init__(
        self,
        url: str,
        *,
        api_key: str | None = None,
        headers: Callable[[], Mapping[str, str]] = dict,
        timeout: float = 120,
        attempts: int = 3,
        patience: float = 0,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        """`headers` gives more headers, anew for each call. `patience` is the longest Retry-After to obey."""
        self.url = url.rstrip("/")
        self._headers = headers
        self._attempts = attempts
        self._patience = patience
        self._http = httpx.Client(
            base_url=self.url,
            headers={"Authorization": f"Bearer {api_key}"} if api_key else None,
            timeout=httpx.Timeout(timeout, connect=3),
            # An explicit transport keeps a proxy of the environment out of calls to one's own services.
            transport=transport or httpx.HTTPTransport(verify=self.url.startswith("https")),
        )

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, path: str, **request: Any) -> Any:
        """The JSON answer. `request` takes httpx's `params`, `json`, `data` and `files`."""
        with self.stream(method, path, **request) as response:
            response.read()
            try:
                return response.json()
            except ValueError:
                raise UnreachableError(f"What answers at {self.url} is not Pressmark.") from None

    def pages(self, path: str, **params: Any) -> Iterator[Any]:
        """Every item of a list, fetched a page at a time."""
        params = {"limit": 1000, **params}
        while True:
            page = self.call("GET", path, params=params)
            yield from page["items"]
            if not page["next_cursor"]:
                return
            params["cursor"] = page["next_cursor"]

    def download(self, path: str, target: Path, **params: Any) -> httpx.Headers:
        with self.stream("GET", path, params=params) as response, target.open("wb") as file:
            file.writelines(response.iter_bytes(1 << 20))
        return response.headers

    @contextmanager
    def stream(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        params = {name: value for name, value in request.pop("params", {}).items() if value is not None}
        # The key makes it safe to send a creating call again when its answer was lost.
        headers = {**self._headers(), **({"Idempotency-Key": uuid.uuid4().hex} if method == "POST" else {})}
        built = self._http.build_request(method, path, params=params or None, headers=headers, **request)
        try:
            with closing(self._send(built)) as response:
                if not response.is_success:
                    raise self._error(response)
                yield response
        except httpx.TransportError as error:
            raise UnreachableError(f"No answer from {self.url}: {error}") from error

    def _send(self, request: httpx.Request) -> httpx.Response:
        for attempt in range(self._attempts - 1):
            pause = min(0.1 * 2**attempt, _MAX_PAUSE_SECONDS)
            with suppress(httpx.NetworkError, httpx.ConnectTimeout, httpx.RemoteProtocolError):
                response = self._http.send(request, stream=True)
                if (asked := self._pause_after(response, pause)) is None:
                    return response
                response.close()
                pause = asked
            time.sleep(pause)
        return self._http.send(request, stream=True)

    def _pause_after(self, response: httpx.Response, usual: float) -> float | None:
        """How long to wait before trying again. None if this answer stands."""
        asked = response.headers.get("Retry-After", "")
        if response.status_code == _TOO_MANY or response.status_code in _RETRIED:
            if asked.isdecimal() and int(asked) <= self._patience:
                log.warning("%s asks to wait. Trying again in %d s.", self.url, int(asked))
                return max(usual, int(asked))
            return usual if response.status_code in _RETRIED else None
        return None

    def _error(self, response: httpx.Response) -> Exception:
        response.read()
        is_problem = response.headers.get("Content-Type") == "application/problem+json"
        error = ApiError(response.status_code, response.json() if is_problem else {})
        return UnreachableError(f"{self.url}: {error}") if response.status_code in _RETRIED else error
