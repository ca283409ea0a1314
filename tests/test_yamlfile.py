from typing import Literal

import pytest

from meshbot.errors import FileError
from meshbot.yamlfile import StrictModel, YamlFile


class Step(StrictModel):
    command: str


class Plan(StrictModel):
    title: str
    side: Literal["caller", "destination"] = "caller"
    steps: tuple[Step, ...] = ()


def saved(tmp_path, content):
    path = tmp_path / "plan.yaml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_only_integers_booleans_and_null_are_typed(tmp_path):
    text = "[1.10, on, NO, 010, 12:30, 2024-01-02, '8', 8, -1, true, False, ~]"
    expected = ["1.10", "on", "NO", "010", "12:30", "2024-01-02", "8", 8, -1, True, False, None]
    assert YamlFile(saved(tmp_path, text)).data == expected


def test_a_tag_runs_nothing(tmp_path):
    assert YamlFile(saved(tmp_path, "!!python/object/apply:os.getcwd []")).data == []


def test_merges_keys(tmp_path):
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: *a, x: 3}\nd: {<<: [*a, *b]}\n"
    data = YamlFile(saved(tmp_path, text)).data
    assert (data["c"], data["d"]) == ({"x": 3, "y": 1}, {"x": 1, "y": 1, "z": 2})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_reads_a_file_however_it_was_saved(tmp_path, encoding, line_end):
    text = "# a comment\n---\ntitle: |  # another\n  café\n  two\n".replace("\n", line_end)
    assert YamlFile(saved(tmp_path, text.encode(encoding))).parse(Plan).title == "café\ntwo\n"


@pytest.mark.parametrize(
    ("content", "line", "problem"),
    [
        ("title: a\ntitle: b\n", 2, "appears twice"),
        ("title: a\nsteps:\n\t- command: b\n", 3, "tab"),
        ("title: a\nside: b: c\n", 2, "not valid YAML"),
        ("title: {{ name }}\n", 1, "put quotes around"),
        ("- title\n", 1, "keys and values"),
        ("side: caller\n", 1, '"title" is missing'),
        ("side: caller\ntitel: a\n", 2, 'Did you mean "title"'),
        ("title: a\nsteps:\n  - command: b\n  - comand: c\n", 4, 'Did you mean "command"'),
        ("title: a\nside: destinaton\n", 2, 'Did you mean "destination"'),
        ("title: a\nsteps: b\n", 2, "must be a list"),
        ("title: \x01\n", None, "control characters"),
        ("[" * 100_000, 1, "nest"),
        ("title: &a [*a]\n", 1, "too much data"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_with_its_line(tmp_path, content, line, problem):
    with pytest.raises(FileError) as raised:
        YamlFile(saved(tmp_path, content)).parse(Plan)
    assert problem in raised.value.problem
    assert raised.value.line == line


def test_aliases_cannot_fill_the_memory(tmp_path):
    text = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    with pytest.raises(FileError, match="too much data"):
        YamlFile(saved(tmp_path, text))


def test_a_quoted_version_number_is_explained(tmp_path):
    class Versioned(StrictModel):
        version: Literal[1]

    (tmp_path / "file.yaml").write_text('version: "1"')
    with pytest.raises(FileError, match="should be 1, with no quotes around it"):
        YamlFile(tmp_path / "file.yaml").parse(Versioned)


def test_a_no_break_space_is_named_across_a_comment(tmp_path):
    (tmp_path / "file.yaml").write_text("schema:\xa01\n# A comment.\nside: caller\n", encoding="utf-8")
    with pytest.raises(FileError, match="no-break space"):
        YamlFile(tmp_path / "file.yaml")
