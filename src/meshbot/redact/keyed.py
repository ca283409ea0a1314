"""Secrets that are known by the key before them: in settings, flags, diffs, XML, pairs and sentences."""

import re
from collections.abc import Iterator
from typing import Any

from meshbot.redact.keys import CUE, Secrecy, is_secret_as, may_be_a_service, secrecy
from meshbot.redact.rules import SecretRule, Span, lazy
from meshbot.redact.values import (
    REDACTED,
    UUID,
    is_given,
    is_path,
    is_place,
    is_report_word,
    is_uuid,
    looks_generated,
    looks_random,
)

# A password may hold any sign, so a sign ends a bare value only where it is plainly the syntax around it.
_BARE = (
    r"""(?:[^\s"'`\\&,;)\]}]++|\\(?![nrt\s"'\\])|[&,;](?![\w.-]{1,40}+=[^\s=]|[\s"'&]|$)"""
    r"""|["'`)\]}](?![\s"'`,;:)\]}>\\]|\.?$|\.\s|/>)|[)\]}](?=[,;:)\]}]{1,3}\w))++"""
)
# Cleaning a paste takes the backslash off an escaped quote.
_INNER_QUOTE = r'"(?=[^\s"=:,]{1,60}+"(?!\w))'
VALUE = (
    rf"""(?:"(?P<double>(?:[^"\\\n]|\\.|{_INNER_QUOTE})*+)"?|'(?P<single>[^'\n]*+)'?|`(?P<ticked>[^`\n]*+)`?"""
    rf"""|(?P<bare>{UUID}(?![\w-])|(?![=:"'`(\[{{]){_BARE}))"""
)
# From a flag to its value: on a command line, over a continuation, or in a list of JSON, HCL, YAML or a plan.
TO_NEXT_ARGUMENT = r"""(?:["']?,\s*+|["']?\s++(?:\\\n\s*+)?(?:(?:[+/-]{1,3} ++)?args\[\d++\]: ++|-\s++)?)"""

_KEY = lazy(r"[A-Za-z_-][\w.-]*+(?: (?:ID|[Ii]d)\b(?<=[Ss][Ee][Cc][Rr][Ee][Tt] ..)| \d(?=:))?")
_VALUE = lazy(VALUE)
_RUN = lazy(_BARE)
_SIGN = lazy(r"""["'\]*`]{0,3}[ \t]*+(=>|:=|\?=|: ?&?[Ss]tr(?:ing)? ?=|[:=])(?:\*(?= ))?[ \t]*+""")
_CHANGED_TO = lazy(r"\s{0,20}(?:=>|->|→)\s{0,20}")
_WHITESPACE = lazy(r"\s*+")
_SENTENCE = lazy(r"(?:[A-Za-z]+:? ){2}[A-Za-z :',.-]*+(?:\d{3}\b.*)?")
_FIELD = lazy(r"(?:[a-z_.]{2,30}|[A-Z_]{2,60})=(?:[^=]|$)")
_PORT = lazy(r"\d{1,5}(?![\w!@#$%^&*-])")
_IMAGE_TAG = lazy(r"[a-z0-9]++(?:[._-][a-z0-9]++)++")
_REST_OF_LINE = lazy(r"(?:[ \t]++(?!#|[\w.-]{1,40}[=:])\S++)*+")
_LINE_END = lazy(r"[ \t|│;]*+(?:\n|$)")
_FIRST_LINE = lazy(r"""(?:[|>][+-]?\d?|<<[-~]?['"]?\w++['"]?)[ \t]*+\n\s*+([^\n]*+)""")
_BLOCK = lazy(r"[|>][+-]?\d?[ \t]*\n([ \t]++)([^\n]*+(?:\n\1[^\n]*+)*+)")
_HEREDOC = lazy(r"<<[-~]?['\"]?(\w++)['\"]?\n\s*+((?s:.+?))(?:\s{1,40}\1\b|\Z)")
_NEXT_ITEM = lazy(r"[ \t]*+(?:,\s*+|\n[ \t]*+- ++)")
_BRACED = lazy(r"\{([^{}\n]{1,200}+)\};")  # ODBC
_OPENS_ANOTHER = lazy(r":$|[\[(]")
_INLINE = lazy(
    r"""[\s{]*+(?:"?(?:sensitive|type)"?\s?[:=] \S++\s++){0,2}"""  # Terraform's outputs
    r"""["']?(?i:inline_?(?:string|bytes)|value)["']?\s?[:=]\s*+"""
)

# Each of these reads what stands just before a key.
_AT_LINE_START = lazy(r"(?:^|\n)[ \t|│+-]*(?:(?:ENV|ARG|export|setenv|setx?(?: -\w+)?) )?\Z")
_AS_A_NAME = lazy(r"""(?i)(?:(?:service|task|job|group|cluster|upstream)[ =]["']?|://)\Z""")
_IN_A_PAIR = lazy(
    r"""(?i)(?:(?:name|key|type)["']?\s{0,20}[:=>]\s{0,20}|(?:variable|output|--name)\s)["']?[\w./-]*\Z"""
)
_ENDS_A_NAME = lazy(r"""["'<,\n/]|\s++[{Vv-]|$""")
_PAIR_VALUE = lazy(
    r"""(?is)(?:(?!\b(?:name|key|variable)["']?\s?[:= ]\s?["'A-Z]|\bname:|valueFrom)[^}]){0,300}?"""
    r"""(?:value|\bdefault)["']?[ \t]*+([:=>]|(?<=--value ))\s*+"""
)
_NEW_PAIR_VALUE = lazy(r"\s{1,5}\+[ \t]*value:[ \t]*")
_EARLIER_PAIR_VALUE = lazy(
    rf"""(?i)(?:[{{<-]\s{{0,40}}|<\w{{1,20}} )["']?value["']?\s?[:=]\s{{0,9}}{VALUE},?\s+"""
    r"""["']?(?:key|name)["']?\s?[:=]\s*["']?[\w./-]*\s*\Z"""
)
_ELEMENT = lazy(r"""(?:["']|\s[^<>]{0,200}+)?>\s*+(?:<!\[CDATA\[([^\]]*+)|([^<]{1,4000}+)</)""")
_ARGUMENT = lazy(TO_NEXT_ARGUMENT)
_SECOND_STRING = lazy(r"""["'](?:,\s{0,20}| )(?=["'](?![\w-]{1,60}+["']\s?:))""")
_IN_WORDS = lazy(
    r"""(?i)[\s*]++(?:\([a-z ]{1,30}+\)(?=:)|(?:for|of|on) [^\n:=]{1,60}?(?=\s(?:is|was|=)\s|:\s)\s?)?"""
    r"""(?P<verb>(?:is|was|are|id|value|now|changed|rotated|set|to|from|->|[:=])[\s:=]++){0,3}"""
    r"""(?:[\w.-]{1,30} / )?[|│(<\[]?\s*+"""
)
_NAME_LIKE = lazy(r"[.:=\[]|^[a-z0-9_-]+[_-]")
_ENDS_A_CLAUSE = lazy(r"(?m),|$| (?:but|and|now|if)\b")
_DESCRIBES = lazy(
    r"(?i).{1,5}|[a-z]+(?:ed|ing|ble|ive|ent|ory|ary|day)|correct|rotation|default|there|vault|consul|nomad"
)
_AND_TO = lazy(r" to ")
_LOOK_BACK = 60
_LONGEST_WORD = 1000


def _in_lines(text: str, lines: Any) -> Iterator[Span]:
    position, end = lines.span()
    while found := _KEY.search(text, position, end):
        position = found.end()
        if level := secrecy(found[0]):
            sign = _SIGN.match(text, position)
            spans = list(_assigned(text, found, level, sign) if sign else _unassigned(text, found, level))
            for span in spans or _endless_value(text, found, sign):
                yield span
                position = max(position, span[1])


def _endless_value(text: str, key: re.Match[str], sign: re.Match[str] | None) -> list[Span]:
    """No name or wording is so long, and each key within it would read it to its end again."""
    has_value = sign or key[0].startswith("-") or text.startswith("*", key.end())
    run = has_value and _RUN.match(text, (sign or key).end())
    return [run.span()] if run and len(run[0]) > _LONGEST_WORD else []


def span_of(value: re.Match[str]) -> Span:
    """Of a match that ends with `VALUE`, without its quotes."""
    return value.span(value.lastgroup or 0)


def _before(text: str, key: re.Match[str], pattern: re.Pattern[str], reach: int = _LOOK_BACK) -> re.Match[str] | None:
    return pattern.search(text, max(0, key.start() - reach), key.start())


def _assigned(text: str, key: re.Match[str], level: Secrecy, sign: re.Match[str]) -> Iterator[Span]:
    at = sign.end()
    if text[at : at + 1] in "\n[{(|><" and (nested := _nested(text, key[0], at, level)) is not None:
        yield from nested
        return
    value = _VALUE.match(text, at)
    if not value:
        return
    start, end = span_of(value)
    if value.lastgroup != "bare":
        is_secret = _is_quoted_secret(level, text[start:end])
    elif sign[0] == "=":
        if text[key.start() - 1] in "?&" and (next_parameter := text.find("&", start, end)) >= 0:
            end = next_parameter
        is_secret = is_secret_as(level, text[start:end]) and not (key[0].endswith("PWD") and text[start] == "/")
    else:
        is_secret = _is_bare_secret(text, key, level, sign, value)
        if is_secret and level is Secrecy.PASSWORD and _before(text, key, _AT_LINE_START):
            end = _end_of_passphrase(text, key[0], end)
    if is_secret:
        yield start, end
    if _CHANGED_TO.match(text, value.end()):
        yield from _new_side(text, value.end(), level)


def _end_of_passphrase(text: str, key: str, end: int) -> int:
    rest = _REST_OF_LINE.match(text, end)
    is_an_error = rest and any(map(is_report_word, rest[0].split())) and may_be_a_service(key)
    return end if not rest or is_an_error or _CHANGED_TO.match(text, end) else rest.end()


def _new_side(text: str, at: int, level: Secrecy, arrow: re.Pattern[str] = _CHANGED_TO) -> Iterator[Span]:
    changed = arrow.match(text, at)
    if changed and (value := _VALUE.match(text, changed.end())):
        start, end = span_of(value)
        if _is_quoted_secret(level, text[start:end]) if value.lastgroup != "bare" else looks_random(value[0]):
            yield start, end


def _is_quoted_secret(level: Secrecy, value: str) -> bool:
    if level is Secrecy.TOKEN and _SENTENCE.fullmatch(value) and any(map(is_report_word, value.split())):
        return False
    return is_secret_as(level, value) or (level is Secrecy.TOKEN and value.isdigit() and len(value) > 3)


def _is_bare_secret(text: str, key: re.Match[str], level: Secrecy, sign: re.Match[str], value: re.Match[str]) -> bool:
    """After a colon may come a port, an image's tag, or what went wrong with a service of that name."""
    word, is_tight = value[0], sign[0] == ":"
    may_be_a_name = sign[1] == ":" and (may_be_a_service(key[0]) or _before(text, key, _AS_A_NAME, 12))
    if may_be_a_name:
        if (_PORT.match(word) and (is_tight or len(word) <= 3)) or _FIELD.match(word):  # or a status code
            return False
        if is_tight:
            in_path, is_host = text.endswith("/", 0, key.start()), text.endswith("//", 0, key.start())
            is_a_tag = in_path or _IMAGE_TAG.fullmatch(word)
            return not is_host and (looks_generated(word) if is_a_tag else looks_random(word))
        if is_place(word) or is_report_word(word):
            return False
    if level is Secrecy.PASSWORD:
        is_a_result = key[0].lower() == "pass" and (word.startswith("Test") or (word.isdigit() and len(word) < 4))
        is_a_setting = _before(text, key, _AT_LINE_START) and _LINE_END.match(text, value.end())
        return is_given(word) and not ((is_report_word(word) and not is_a_setting) or is_path(word) or is_a_result)
    if _FIELD.match(word) and not word.endswith("="):  # a message that ends in "token" is followed by its fields
        return False
    if level is Secrecy.POSSIBLE:
        return looks_generated(word)
    if key[0].isupper() and "_" in key[0] and _LINE_END.match(text, value.end()) and not is_report_word(word):
        return is_secret_as(level, word)
    return looks_random(word)


def _nested(text: str, key: str, at: int, level: Secrecy) -> list[Span] | None:
    """A value on the next lines, or in brackets. None if it is an ordinary value after all."""
    if first := _FIRST_LINE.match(text, at):
        block = is_secret_as(level, first[1]) and (_BLOCK.match(text, at) or _HEREDOC.match(text, at))
        return [block.span(2)] if block else []
    if inline := _INLINE.match(text, at):
        return _items(text, inline.end(), level)
    if text.startswith(("|", ">", "<"), at) or at == len(text):
        return None
    if text.startswith(REDACTED, at):
        return []
    if braced := _BRACED.match(text, at):
        return [braced.span(1)] if level is Secrecy.PASSWORD else []
    start = _skip_space(text, at + 1)
    if text.startswith("- ", start) or text[at] in "[(":
        # A list may be the tags of a service called `auth-token`.
        level = level if level is Secrecy.PASSWORD and not may_be_a_service(key) else Secrecy.POSSIBLE
        return _items(text, start + 2 * text.startswith("- ", start), level, _NEXT_ITEM)
    value = _VALUE.match(text, start)
    if text[at] == "{" or not value or _FIELD.match(value[0] + " ") or _SIGN.match(text, value.end()):
        return []
    word = text[slice(*span_of(value))]
    stands_alone = text[start - 1] != "\n" and _LINE_END.match(text, value.end()) and not word.endswith(":")
    if value.lastgroup != "bare" or (stands_alone and level is Secrecy.PASSWORD and not is_report_word(word)):
        return [span_of(value)] if _is_quoted_secret(level, word) else []
    return [span_of(value)] if (looks_random if level > Secrecy.POSSIBLE else looks_generated)(word) else []


def _skip_space(text: str, at: int) -> int:
    return space.end() if (space := _WHITESPACE.match(text, at)) else at


def _items(text: str, at: int, level: Secrecy, separator: re.Pattern[str] | None = None) -> list[Span]:
    """One value, or with a separator, those of a list."""
    spans = []
    while value := _VALUE.match(text, at):
        start, end = span_of(value)
        if _is_quoted_secret(level, text[start:end]):
            spans.append((start, end))
        if not (separator and (more := separator.match(text, value.end()))) or _OPENS_ANOTHER.search(
            value["bare"] or ""
        ):
            break
        at = more.end()
    return spans


def _unassigned(text: str, key: re.Match[str], level: Secrecy) -> Iterator[Span]:
    previous, after = text[key.start() - 1 : key.start()], key.end()
    is_a_name = _ENDS_A_NAME.match(text, after) and _before(text, key, _IN_A_PAIR, 120)
    if is_a_name and (spans := _paired(text, key, level)):
        yield from spans
    elif previous in ("<", ":", '"', "'") and (element := _ELEMENT.match(text, after)):
        content = element[1] or element[2] or ""
        if is_secret_as(level, content.strip()):
            start = element.start(element.lastindex or 0)
            yield start, start + len(content.rstrip())
    elif key[0].startswith("-") and previous != "\\":
        yield from _flag_value(text, key, level)
    elif second := _SECOND_STRING.match(text, after):
        is_call = text.endswith("(", 0, key.start() - 1) or key[0].lower().startswith(("x-", "authorization"))
        yield from _items(text, second.end(), level if is_call else Secrecy.POSSIBLE)
    else:
        yield from _in_words(text, key, level)


def _paired(text: str, key: re.Match[str], level: Secrecy) -> list[Span]:
    """`name: DB_PASSWORD` with a `value`, or a variable with a `default`."""
    if earlier := _before(text, key, _EARLIER_PAIR_VALUE, 400):
        return [span_of(earlier)] if is_secret_as(level, earlier[earlier.lastgroup or 0]) else []
    if not (label := _PAIR_VALUE.match(text, key.end())):
        return []
    if label[1] == ">":
        return [(label.end(), end)] if (end := text.find("</", label.end(), label.end() + 4000)) > label.end() else []
    if not (value := _VALUE.match(text, label.end())) or value[0].startswith(("|", ">", "<<")):
        return _nested(text, key[0], label.end(), level) or []
    new_sides = (
        span for arrow in (_CHANGED_TO, _NEW_PAIR_VALUE) for span in _new_side(text, value.end(), level, arrow)
    )
    return [*_items(text, label.end(), level), *new_sides]


def _flag_value(text: str, key: re.Match[str], level: Secrecy) -> Iterator[Span]:
    gap = _ARGUMENT.match(text, key.end())
    if gap and (value := _VALUE.match(text, gap.end())):
        start, end = span_of(value)
        word = text[start:end]
        # One dash may as well begin a line of a diff, and a bare word may go on a sentence about the flag.
        is_a_flag = key[0].startswith("--") or not _before(text, key, _AT_LINE_START)
        is_sure = (is_a_flag and level is Secrecy.PASSWORD and not is_report_word(word)) or value.lastgroup != "bare"
        if not word.startswith("-") and is_secret_as(level, word) and (is_sure or looks_random(word)):
            yield start, end


def _in_words(text: str, key: re.Match[str], level: Secrecy) -> Iterator[Span]:
    """No sign joins the two: a table's row, `requirepass x`, SQL, or a sentence."""
    gap = _IN_WORDS.match(text, key.end())
    if not gap or not (value := _VALUE.match(text, gap.end())):
        return
    start, end = span_of(value)
    word = text[start:end].removesuffix(".")
    is_in_line = "\n" not in gap[0]
    if is_uuid(word):
        is_secret = level > Secrecy.POSSIBLE and not (may_be_a_service(key[0]) and _before(text, key, _AS_A_NAME, 12))
    elif not is_in_line or _FIELD.match(word + " ") or _SIGN.match(text, value.end()) or is_report_word(word):
        is_secret = (
            not is_in_line and level > Secrecy.POSSIBLE and not _NAME_LIKE.search(word) and looks_generated(word)
        )
    elif level is Secrecy.POSSIBLE or (may_be_a_service(key[0]) and not (gap["verb"] and "-" not in word)):
        is_secret = looks_generated(word) and (len(word) >= 16 or not word.islower())
    elif value.lastgroup != "bare":
        is_secret = is_given(word) if level is Secrecy.PASSWORD else looks_generated(word)
        is_secret |= bool(gap["verb"]) and looks_random(word) and " " not in word
    elif (_LINE_END.match(text, end) or text.startswith("  ", end)) and _before(text, key, _AT_LINE_START):
        is_setting = len(gap[0]) > 1 or gap[0] == "\t" or key[0].lower() not in ("password", "pass", "passphrase")
        is_secret = (
            is_given(word) if level is Secrecy.PASSWORD and is_setting and not gap["verb"] else looks_random(word)
        )
    else:
        is_secret = looks_random(word) and not word.isalpha() and bool(gap["verb"] or level is Secrecy.PASSWORD)
        is_secret |= looks_generated(word)
        if level is Secrecy.PASSWORD and gap["verb"] and not may_be_a_service(key[0]):
            is_secret |= bool(_ENDS_A_CLAUSE.match(text, end)) and is_given(word) and not _DESCRIBES.fullmatch(word)
    if is_secret and not word.startswith("--"):
        yield start, start + len(word)
        yield from _new_side(text, value.end(), level, _AND_TO)


_LINE_WITH_CUE = rf"[^\n]*(?:{CUE})[^\n]*"
RULES = (SecretRule(rf"{_LINE_WITH_CUE}(?:\n{_LINE_WITH_CUE})*", _in_lines),)
