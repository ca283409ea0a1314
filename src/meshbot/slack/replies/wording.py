"""Puts advice that was written for a terminal in Slack's terms."""

import re
from dataclasses import replace

from meshbot.report.layout import lay_out
from meshbot.report.model import Report, Status
from meshbot.report.page import DETAILS, Page, Row, marked

_IN_SLACK = (
    (r"^(meshbot \w+[^#\n]*?) +# ", r"\1, "),  # /mesh takes no comment
    (r"\bmeshbot (check|scan|status)\b", r"/mesh \1"),
    (r"\bmeshbot playbooks show\b", "/mesh playbooks"),
    (r"\bgive (it|them) with --job-file\b", r"paste \1 with the error"),
    (r"\bgive --envoy-dump\b", "paste a dump from Envoy's admin API"),
    (r"(?<!\S)--(service|job|alloc|namespace|cluster)\b(?!-)", r"\1:NAME"),
    (f": {DETAILS}$", ": press Details"),
    (DETAILS, "Details"),
)


def page_for(report: Report, details: bool = False) -> Page:
    return lay_out(report, details).reworded(in_slack_words)


def details_in_brief(report: Report) -> Page:
    """The details with only the ids of what was ruled out, which in full seldom fits a message."""
    ruled_out = dict.fromkeys(each.cause for each in report.findings if each.status is Status.RULED_OUT)
    rest = tuple(each for each in report.findings if each.status is not Status.RULED_OUT)
    ids = " · ".join(cause for cause in ruled_out if all(each.cause != cause for each in rest))
    page = page_for(replace(report, findings=rest), details=True)
    return (
        replace(page, sections=(*page.sections, marked(Status.RULED_OUT, "Ruled out", [Row("", ids)]))) if ids else page
    )


def in_slack_words(text: str) -> str:
    for pattern, replacement in _IN_SLACK:
        text = re.sub(pattern, replacement, text)
    return text
