"""Secrets with a shape of their own, or in a syntax of their own: keys, vendors' tokens, URLs, headers and SQL."""

import re
from collections.abc import Iterator
from typing import Any

from meshbot.redact.rules import SecretRule, Span, last_group
from meshbot.redact.values import UUID, is_given, is_report_word, looks_generated, looks_random

_PRIVATE = r"[A-Z\s]*PRIVATE\s+KEY[A-Z ]*-----"
_KEY_LINE = r"[a-z0-9+/=]{16,}"
_GOSSIP_KEY = r"([a-z0-9+/]{43}=|[a-z0-9+/]{22}==)"
_VENDORS = "|".join(
    (
        r"xox[a-z][-.]|xapp-",  # Slack
        r"hv[sbr]\.|\w+\.atlasv1\.",  # Vault, Terraform
        r"gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt|cbt|oas)-|ATATT3|ATBB|bkua_|CCIPAT_",  # code hosts and CI
        r"npm_|pypi-AgE|rubygems_|dckr_(?:pat|oat)_|AKCp|cmVmdGtu",  # registries
        r"AIza|ya29\.|GOCSPX-|do[opr]_v1_|LTAI|fo1_|fm2_|pul-|tskey-|HRKU-|nfp_",  # clouds
        r"sbp_|pscale_(?:pw|tkn|oauth)_|dapi",  # databases
        r"[sr]k_(?:live|test|prod)_|whsec_|sq0(?:atp|csp)-|shp(?:at|ca|pa|ss)_",  # payments
        r"sk-|hf_|gsk_|xai-|pplx-",  # models
        r"gl(?:sa|c)_|eyJrIjoi|NR(?:AK|II|JS)-|sntry[su]_|dt0c01\.|sq[upa]_",  # monitoring
        r"SG\.|xkeysib-|PMAK-|lin_api_|ntn_|dp\.(?:pt|st|sa|ct)\.|ops_eyJ|AGE-SECRET-KEY-",
    )
)
_SCHEMES = r"bearer|basic|token|negotiate|ntlm|api-?key|key|splunk|ssws|oauth|geniekey|bot|jwt|dpop"


def _vendors_token(text: str, found: Any) -> Iterator[Span]:
    """A service may be called `sk-billing-worker-eu`."""
    rest = text[slice(*found.span(1))].rstrip(".")
    if len(rest) >= 16 and (looks_generated(rest) or (found.start(1) - found.start() > 3 and not rest.islower())):
        yield found.start(), found.start(1) + len(rest)


def _url_password(text: str, found: Any) -> Iterator[Span]:
    if is_given(text[slice(*found.span(1))]) and not text.startswith("sha256:", found.end()):
        yield found.span(1)


def _every_uuid(text: str, found: Any) -> Iterator[Span]:
    for each in re.compile(UUID).finditer(text, found.start(), found.end() + 40):  # the last may be wrapped
        if each.start() < found.end():
            yield each.span()


def _is_no_wording(value: str) -> bool:
    return is_given(value) and not is_report_word(value) and value.lower() not in ("token", "realm", "auth")


def _is_no_tag_or_address(value: str) -> bool:
    return looks_generated(value) and not re.fullmatch(r"[0-9a-z.-]+", value)


RULES = (
    last_group(rf"-----BEGIN{_PRIVATE}(?:[\w+/=:,\s\\>|]|-\w|\n-)*?-----END[A-Z\s]*-----"),
    last_group(rf"-----BEGIN{_PRIVATE}(?:\s*{_KEY_LINE})*(?:\n[a-z0-9+/=]+$)?"),
    last_group(rf"(?:{_KEY_LINE}\s+)+(?:[a-z0-9+/=]+\s*)?-----END{_PRIVATE}"),
    last_group(r"(?-i)LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI)[A-Za-z0-9+/=]*"),  # the same in base64
    last_group(r"(?-i)eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?"),  # JWT
    # A peering token: JSON in base64, with the establishment secret near its end.
    last_group(r"(?-i)eyJDQSI6[\w+/=-]{16,}(?:\n[A-Za-z0-9+/]{16,}=*)*(?:\n[A-Za-z0-9+/]*=+)?"),
    SecretRule(rf"(?-i)\b(?:{_VENDORS})([\w.=-]{{16,}})", _vendors_token),
    last_group(
        r"(?-i)\b(?:xox[a-z]-[\w-]{8,}|[sb]\.[A-Za-z0-9]{24}\b|A[KS]IA[A-Z0-9]{16}|key-[0-9a-f]{32}\b)", looks_random
    ),
    last_group(r"(?-i)\d:(AA[\w-]{30,})"),  # Telegram
    last_group(r"(?-i)\$\$?(?:2[abxy]|apr1|[156y]|argon2id?|scrypt)\$[\w$./+=,]{16,}"),  # password hashes
    last_group(
        r"(?:hooks\.slack\.com/(?:services|commands|actions|workflows|triggers)|/api/webhooks|\.office\.com/webhookb2)/([\w@/-]{12,})"
    ),
    last_group(rf"{_GOSSIP_KEY} \[\d+/\d+\]"),  # as `consul keyring -list` prints a key
    last_group(rf"""(?:gossip|keyring|keygen|encrypt|\bkey\b)(?:[ \w:="'-]*?[\s"'=:])?{_GOSSIP_KEY}""", looks_random),
    # A password may hold `/` and `@`, but digits before a slash are a port.
    SecretRule(r"""[a-z0-9]://[^\s/:"'\[]*:((?:\d*[^\s\d/?,"']|\d{6}|/)[^\s"']*|\d+)@""", _url_password),
    last_group(r"""[a-z0-9]://([\w.~%-]{20,})(?::x-oauth-basic|:)?@"""),
    last_group(r"""(?:^|[\s"'=])[\w.-]+:([^\s:/"'@]+)@[a-z][\w.-]*[a-z:/]""", _is_no_tag_or_address),
    last_group(r"""\w:([^\s:/"']+)@(?:tcp|unix)\(""", is_given),  # Go's MySQL driver
    last_group(r"""jdbc:oracle:\w+:\w+/([^\s"']+)@""", is_given),
    last_group(r"(?m)^[\w.*-]+:(?:[56]43\d|\*):[\w*-]+:[\w*-]+:([^\s:]+)$", is_given),  # .pgpass
    last_group(r"[?&](?:code|ott|ticket)=([\w%.~-]{12,})", looks_generated),
    last_group(r"""webhook\w*["']?\s*[:=]\s*["']?https?://[^\s"']+/([\w-]{12,})""", looks_generated),
    last_group(r"[?&](?:x-amz-|x-goog-)?(?:sig|signature)=([\w%+/=-]{12,})"),
    last_group(
        r"""\b(?:identified(?: with \w+)? (?:by|as)(?: password)?|password ?\(|password for \S+ ?=)\s*['"]([^'"\n]+)""",
        is_given,
    ),
    last_group(
        r"""\buser \S+ identified by ([^\s'";]+)""", lambda value: is_given(value) and value.lower() != "password"
    ),
    last_group(
        rf"""authorization(?:["']?\]?\s*[:=]>?\s*|', )\[?["']?(?:{_SCHEMES})\s+([\w.~+/=:-]+)""", _is_no_wording
    ),
    last_group(rf"\b(?:bearer|basic)\s+({UUID}|[\w.~+/=-]{{12,}})", looks_random),
    last_group(r"""\bcookie:[ \t]+([\w.-]+=[^\s;"']*(?:; ?[\w.-]+=[^\s;"']*)*)"""),
    # An agent's tokens are named for what they do.
    last_group(rf"""\b(?:agent|default|master|replication|dns|\w+_registration)["']?[ \t]*[:=]\s*["']({UUID})"""),
    SecretRule(r"tokens:(?:\s+(?:agent|default|master|replication|dns|\w+_\w+):\s+\S+)+", _every_uuid),
    last_group(r"\b(?:unseal|recovery) key \d+:\s+(\S+)", looks_random),
    last_group(r"""\bpin"? *[:=] *"?(\d{4,}|\w{8,})\b""", lambda value: value.isdigit() or looks_generated(value)),
    last_group(r"""resource "random_password"[^}]*?\sresult += "([^"\n]+)""", is_given),
)
