"""Writes playbooks to start from. Each is valid, and passes its own examples, as it stands."""

import os
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from meshbot.errors import FileError, InputError
from meshbot.playbooks.library import BUILT_IN, ENDINGS, playbook_files
from meshbot.textfile import read_text

DEFAULT_FOLDER = Path("meshbot-playbooks")
DEFAULT_ID = "example"
MAX_ID_LENGTH = 100

_KINDS = ("symptom", "cause")
_BUILT_IN_EXAMPLE = {"symptom": "no-healthy-upstream", "paste": "no healthy upstream"}


@dataclass(frozen=True)
class Wish:
    """What to write, and where. With no kind, it is a symptom and a cause that explains it."""

    playbook_id: str
    kind: str | None
    folder: Path
    # A path that was given in full is written as it is, not below `symptoms/` or `causes/`.
    file: Path | None = None

    def path_for(self, kind: str, playbook_id: str) -> Path:
        if self.file:
            return self.file.with_stem(playbook_id)
        return self.folder / f"{kind}s" / f"{playbook_id}.yaml"


def understand(words: Sequence[str], folder: Path | None, own_folders: Sequence[Path]) -> Wish:
    """Takes a kind, an id or title, and a folder or file, in any order."""
    kind = next((word for word in words if word.lower().removesuffix("s") in _KINDS), None)
    rest = list(words)
    if kind:
        rest.remove(kind)
    file = None
    for word in [word for word in rest if "/" in word or word == "." or _is_last_and_a_folder(word, rest)]:
        rest.remove(word)
        if Path(word).suffix in ENDINGS:
            file, rest = Path(word), [Path(word).name]
            break
        folder = folder or Path(word)
    name = re.sub(r"\.ya?ml$", "", " ".join(rest)) if rest else DEFAULT_ID
    playbook_id = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-_")
    if not 0 < len(playbook_id) <= MAX_ID_LENGTH:
        raise InputError(f"An id needs 1 to {MAX_ID_LENGTH} letters, digits or dashes, such as queue-full.")
    folder = file.parent if file else folder or next((each for each in own_folders if not each.is_file()), None)
    return Wish(playbook_id, kind.lower().removesuffix("s") if kind else None, folder or DEFAULT_FOLDER, file)


def _is_last_and_a_folder(word: str, words: Sequence[str]) -> bool:
    return len(words) > 1 and word == words[-1] and os.path.isdir(word)  # noqa: PTH112 - Path raises on a long name


def built_in_file(playbook_id: str) -> Path | None:
    return next((path for path in playbook_files(BUILT_IN) if path.stem == playbook_id), None)


def write(wish: Wish, own_folders: Sequence[Path]) -> list[Path]:
    """Writes nothing if any of the ids is taken."""
    texts = _texts(wish)
    folders = (folder for folder in (*own_folders, *([] if wish.file else [wish.folder])) if folder.exists())
    taken = {path.stem: path for folder in folders for path in playbook_files(folder)}
    for path in texts:
        if existing := taken.get(path.stem, path if path.exists() else None):
            raise InputError(f"{existing} already exists. Edit it, or choose another id.")
    for path, text in texts.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise FileError(path, None, f"cannot be written: {error.strerror}") from error
    return list(texts)


def _texts(wish: Wish) -> dict[Path, str]:
    name = wish.playbook_id
    if original := built_in_file(name):
        kind = original.relative_to(BUILT_IN).parts[0].removesuffix("s")
        if wish.kind not in (None, kind):
            raise InputError(f'"{name}" is the id of a built-in {kind}. Choose another id.')
        return {wish.path_for(kind, name): read_text(original)}
    # Made-up wording that differs for each id, so that two new symptoms do not match each other's examples.
    code = f"E{zlib.crc32(name.encode()):010}"
    paste = f"{code}: service api is draining"
    if wish.kind == "cause":
        return {wish.path_for("cause", name): _starter("cause", **_BUILT_IN_EXAMPLE)}
    texts = {wish.path_for("symptom", name): _starter("symptom", code=code, paste=paste)}
    if wish.kind is None:
        texts[wish.path_for("cause", f"{name}-cause")] = _starter("cause", symptom=name, paste=paste)
    return texts


def _starter(kind: str, **values: str) -> str:
    return Template(read_text(Path(__file__).with_name("starters") / f"{kind}.yaml")).safe_substitute(values)
