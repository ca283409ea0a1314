"""The names by which redaction was first released. It lives in `meshbot.redact`."""

from meshbot.redact import REDACTED, redact_always, redact_data, redact_text

__all__ = ["REDACTED", "redact_always", "redact_data", "redact_text"]
