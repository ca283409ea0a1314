"""Finds and reads job files and Consul config entries."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from meshbot.errors import FileError, InputError
from meshbot.jobfiles.document import Document, holds_unknown
from meshbot.jobfiles.expressions.variables import Inputs, declarations, read_inputs
from meshbot.jobfiles.readers.entries import kind_of, read_entry, resembles_kind
from meshbot.jobfiles.readers.hcl_job import read_hcl_job
from meshbot.jobfiles.readers.json_job import job_node, read_json_job
from meshbot.jobfiles.readers.nomad_parser import parse_with_nomad
from meshbot.jobfiles.syntax.hcl1 import parse_hcl1
from meshbot.jobfiles.syntax.hcl2 import parse_hcl
from meshbot.jobfiles.syntax.json_tree import parse_json
from meshbot.jobfiles.syntax.scanner import TRUNCATED, Malformed, skeleton
from meshbot.jobfiles.syntax.tree import Node
from meshbot.spelling import did_you_mean
from meshbot.textfile import MEGABYTE, decode, read_text

SUFFIXES = (".hcl", ".nomad", ".json")

_JOB_BLOCK = re.compile(r'^[ \t]*job[ \t]*(?:"|\{|[ \t][\w-]+[ \t]*\{)', re.MULTILINE)
_KIND = re.compile(r'(?<![\w-])"?kind"?\s*[=:]\s*"([\w-]+)', re.IGNORECASE)
_JSON_JOB = re.compile(r'"TaskGroups"\s*:|\A\s*\{\s*"Job"\s*:')
_JSON = re.compile(r"(?:\s|//[^\n]*|#[^\n]*|/\*.*?\*/)*+[{\[]", re.DOTALL)


@dataclass(frozen=True)
class Declared:
    jobs: tuple[Document, ...] = ()
    entries: tuple[Document, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.jobs or self.entries)


class _SomethingElse(FileError):
    """A sound file that is neither a job nor a config entry."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, None, "holds neither a Nomad job nor a Consul config entry (one with a Kind)")


def load_files(paths: Sequence[Path], variables: Mapping[str, str] = {}, var_files: Sequence[Path] = ()) -> Declared:
    """Folders are searched, and what else they hold is passed over. A file that is named must be a job or an entry."""
    loader = _Loader(read_inputs(variables, var_files))
    seen = {os.path.realpath(path) for path in var_files}
    for given in paths:
        in_folder = os.path.isdir(given)  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        for path in _files_in(given) if in_folder else [given]:
            if os.path.realpath(path) in seen:
                continue
            try:
                loader.read(path, read_text(path), in_folder)
            except FileError as error:
                if not in_folder or (not isinstance(error, _SomethingElse) and _meant_as_ours(path)):
                    raise
            else:
                seen.add(os.path.realpath(path))
    for name in variables:
        if name not in loader.variable_names:
            raise InputError(f'No job declares a variable "{name}".{did_you_mean(name, loader.variable_names)}')
    return Declared(tuple(loader.jobs), tuple(loader.entries))


def load_text(name: Path, text: str) -> Declared:
    """Reads text from anyone: it runs no program, and reads neither a file nor a variable of this machine."""
    loader = _Loader(Inputs(environ={}), may_run_nomad=False)
    loader.read(name, text, in_folder=False)
    return Declared(tuple(loader.jobs), tuple(loader.entries))


def _files_in(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise FileError(error.filename, None, f"cannot be read: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in files if path.suffix.lower() in SUFFIXES and path.is_file())


def _meant_as_ours(path: Path) -> bool:
    """Whether a file that could not be read was meant as a job or an entry, so that passing over it would hide it."""
    try:
        with path.open("rb") as file:
            head = decode(file.read(MEGABYTE))
    except OSError:
        return True
    is_job = ".nomad" in path.suffixes or _JOB_BLOCK.search(head) or _JSON_JOB.search(head)
    return bool(is_job) or any(map(resembles_kind, set(_KIND.findall(head))))


class _Loader:
    def __init__(self, inputs: Inputs, may_run_nomad: bool = True) -> None:
        self.inputs = inputs
        self.may_run_nomad = may_run_nomad
        self.jobs: list[Document] = []
        self.entries: list[Document] = []
        self.variable_names: set[str] = set()

    def read(self, path: Path, text: str, in_folder: bool) -> None:
        root = _parse(path, text)
        if root.kind == "body" and any(item.is_block for item in root.named("job")):
            self.jobs.append(self._hcl_job(path, text, root))
        elif root.kind == "object" and job_node(root):
            self.jobs.append(read_json_job(path, text, root))
        elif (kinds := [kind_of(node) for node in _entry_nodes(root)]) and all(kinds):
            if in_folder and not any(map(resembles_kind, kinds)):
                raise _SomethingElse(path)
            self.entries += [_entry(path, text, root, index) for index in range(len(kinds))]
        elif ".nomad" in path.suffixes and root.kind == "body" and declarations(root):
            raise FileError(path, root.items[-1].line, f"there is no job block after this: {TRUNCATED}")
        else:
            raise _SomethingElse(path)

    def _hcl_job(self, path: Path, text: str, root: Node) -> Document:
        declared = declarations(root)
        self.variable_names.update(declared)
        document = read_hcl_job(path, text, root, self.inputs)
        needs_nomad = self.may_run_nomad and holds_unknown(document.data)
        if needs_nomad and (job := parse_with_nomad(text, self.inputs, declared)):
            return replace(document, data=job)
        return document


def _has_job_block(text: str) -> bool:
    try:
        return bool(_JOB_BLOCK.search(skeleton(text)))
    except Malformed:
        return bool(_JOB_BLOCK.search(text))


def _parse(path: Path, text: str) -> Node:
    if _JSON.match(text):
        return parse_json(path, text)
    if _has_job_block(text):
        return parse_hcl(path, text)
    try:
        root = parse_hcl1(path, text)
    except FileError:
        if _KIND.search(text):
            raise
    else:
        if not any(item.is_block for item in root.named("job")):
            return root
    return parse_hcl(path, text)


def _entry_nodes(root: Node) -> list[Node]:
    """A JSON file may hold a list of entries, as Consul's API gives for a kind."""
    return [item.value for item in root.items] if root.kind == "list" else [root]


def _entry(path: Path, text: str, root: Node, index: int) -> Document:
    node = _entry_nodes(root)[index]
    return read_entry(path, text, node, lambda edited: _entry(path, edited, _parse(path, edited), index))
