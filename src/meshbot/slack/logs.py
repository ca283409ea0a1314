"""The bot's log: one redacted JSON object a line, on standard error."""

import json
import logging
import re
import traceback
from collections.abc import Iterable
from datetime import UTC, datetime

from meshbot.redact import redact_text

# A response_url or a socket's URL lets whoever holds it speak as the bot.
_URL_TAIL = re.compile(r"\b((?:https?|wss?)://[^/\s]+)/[^\s'\"]+")

log = logging.getLogger("meshbot")


def event(name: str, level: int = logging.INFO, **fields: object) -> None:
    log.log(level, name, extra={"fields": fields})


class JsonFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        self._secrets = [secret for secret in secrets if secret]

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # Not its message, which may quote a paste.
            entry["exception"] = "".join((*traceback.format_tb(record.exc_info[2]), record.exc_info[0].__name__))
        return json.dumps({key: self._clean(value) for key, value in entry.items()})

    def _clean(self, value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        text = str(value).encode(errors="replace").decode()
        for secret in self._secrets:
            text = text.replace(secret, "[redacted]")
        return redact_text(_URL_TAIL.sub(r"\1/…", text))


def configure_logging(secrets: Iterable[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
