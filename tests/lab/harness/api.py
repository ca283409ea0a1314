"""A small JSON client that sets the lab up. Unlike meshbot's own, it writes."""

import httpx

from tests.lab.harness.errors import LabError


class ApiError(LabError):
    """The agent refused; `text` is its own message."""

    def __init__(self, status, text):
        super().__init__(f"{status} ({text})")
        self.status = status
        self.text = text


class Api:
    def __init__(self, url, token=None):
        self.url = url
        self.token = token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._client = httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)

    def get(self, path, **params):
        return self._send("GET", path, None, params)

    def put(self, path, body=None, **params):
        return self._send("PUT", path, body, params)

    def post(self, path, body=None, **params):
        return self._send("POST", path, body, params)

    def delete(self, path, **params):
        return self._send("DELETE", path, None, params)

    def _send(self, method, path, body, params):
        try:
            reply = self._client.request(method, path, json=body, params=params)
        except httpx.TransportError as error:
            raise LabError(f"{method} {self.url}{path}: {error}") from error
        if reply.is_error:
            raise ApiError(reply.status_code, reply.text.strip())
        return reply.json() if reply.content and "json" in reply.headers.get("content-type", "") else reply.text
