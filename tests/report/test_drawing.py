from meshbot.report.markdown import as_markdown
from meshbot.report.page import Page, Row, Section
from meshbot.report.text import as_text


def page_with(text, code=None):
    return Page(text, (Section("✗", text, None, (Row("Fix", text, code),)),))


def test_no_escape_code_reaches_a_terminal():
    hostile = "a\x1b[2Jb\x1b]0;title\x07c\x9b1m\rd\u202ee"
    assert all(char.isprintable() or char == "\n" for char in as_text(page_with(hostile, hostile)))


def test_a_command_is_never_wrapped_and_a_here_document_is_not_indented():
    command = "consul acl " + "x" * 200
    assert command in as_text(page_with("Run it.", command), width=60)
    assert "\nEOF\n" in as_text(page_with("Write it.", "consul config write - <<'EOF'\nKind = 1\nEOF"))


def test_markdown_gives_no_markup_link_or_mention():
    text = as_markdown(page_with("[x](y) <img> *b* @team http://a.example #12", "```\nout"))
    assert r"\[x\](y) \<img\> \*b\* `@team` `http://a.example` \#12" in text
    assert "````\n```\nout\n````" in text
