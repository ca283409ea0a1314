"""Reads a question's text once, into everything that a diagnosis takes from it."""

from dataclasses import dataclass, field, replace

from meshbot.diagnosis.commands.envoy_dumps import Understood, understand
from meshbot.diagnosis.commands.question import Question
from meshbot.matching.matcher import Matching, joined
from meshbot.paste.clues import Clues, find_clues
from meshbot.paste.mentions import Mentions, find_mentions, joined_mentions
from meshbot.paste.paste import Paste, read_paste
from meshbot.playbooks.library import Playbooks
from meshbot.sources.envoy.dumps import Dump, load_dumps
from meshbot.sources.envoy.pages import Pages, find_pages


@dataclass(frozen=True)
class Earlier:
    """What is still known of a thread's earlier pastes. `shape` is text to match again, and `pages` holds no text."""

    matching: Matching
    clues: Clues
    pages: Pages
    shape: str = ""
    mentions: Mentions = field(default_factory=Mentions)


@dataclass(frozen=True)
class Intake:
    pasted: Pages
    dumps: tuple[Dump, ...]
    understood: Understood
    had_secret: bool
    mentions: Mentions = field(default_factory=Mentions)


def take_in(question: Question, playbooks: Playbooks, earlier: Earlier | None = None) -> Intake:
    needs_text = question.text or not (question.envoy_dumps or earlier)
    paste = read_paste(question.text) if needs_text else Paste("", had_secret=False)
    pasted = find_pages(paste.text)
    mentions = find_mentions(pasted.rest)
    if earlier:
        mentions = joined_mentions(mentions, earlier.mentions)
        pasted = replace(joined_pages(pasted, earlier.pages), rest=f"{pasted.rest}\n{earlier.shape}".strip())
    dumps = load_dumps(question.envoy_dumps, pasted, question.service, question.alloc)
    understood = understand(pasted.rest, dumps, playbooks, asked=question.asked)
    if question.asked and not (understood.matching.matches or dumps):
        understood = replace(understood, clues=find_clues(pasted.rest))
    if earlier and (paste.text or (understood.matching.matches and not earlier.matching.matches)):
        # A later paste may hold no error, and only say which service the earlier one is about.
        clues = understood.clues if understood.matching.matches or dumps else find_clues(paste.text)
        matching = joined(understood.matching, earlier.matching)
        understood = replace(understood, matching=matching, clues=joined_clues(clues, earlier.clues))
    elif earlier:
        understood = replace(understood, matching=earlier.matching, clues=joined_clues(earlier.clues, understood.clues))
    return Intake(pasted, dumps, understood, paste.had_secret, mentions)


def joined_clues(first: Clues, second: Clues) -> Clues:
    return Clues(**{name: tuple(dict.fromkeys((*own, *getattr(second, name)))) for name, own in vars(first).items()})


def joined_pages(new: Pages, old: Pages) -> Pages:
    return Pages(old.by_name | new.by_name, old.proxy | new.proxy, problem=new.problem or old.problem)
