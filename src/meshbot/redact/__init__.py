"""The one place where secrets are removed from pastes, logs and API data.

A UUID alone says nothing: it may be a token or an allocation id. So most secrets are known by the key, flag or
heading that goes with them, and only those with a shape of their own (PEM, JWT, vendor prefixes) are known by content.
"""

from meshbot.redact.data import redact_data
from meshbot.redact.text import is_weak_password, redact_always, redact_text, redact_with_repeats
from meshbot.redact.values import REDACTED

__all__ = ["REDACTED", "is_weak_password", "redact_always", "redact_data", "redact_text", "redact_with_repeats"]
