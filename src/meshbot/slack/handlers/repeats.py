"""Answers errors that nobody asked about, and turns their repeats into a count on the first answer."""

import asyncio
import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass

from meshbot.config.slack import SlackConfig
from meshbot.matching.matcher import Match
from meshbot.paste.clues import Clues
from meshbot.report.model import Report
from meshbot.slack.concurrency import Background
from meshbot.slack.handlers.responder import Responder
from meshbot.slack.intake.requests import Ask, Data, Origin
from meshbot.slack.store import Shelf

# chat.update allows about 50 calls a minute.
COUNT_REDRAW_SECONDS = 1.5
DIGITS_IN_AN_ID = 3

Faults = frozenset[tuple[str, str | None, str]]


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def faults_of(report: Report) -> Faults:
    return frozenset((fault.cause, fault.subject.namespace, fault.target) for fault in report.suspects)


class Outage(Data):
    """One symptom on one target, or on none, and the answers given to it, the current one last."""

    key: str
    targeted: bool
    checked: float
    ends: float
    answers: tuple[tuple[Faults, str], ...] = ()


@dataclass(frozen=True)
class Likeness:
    """What can be told of a message's target without asking the cluster."""

    about: tuple[object, ...]
    certain: frozenset[str]
    names: frozenset[str]
    with_ids: str
    without_ids: str

    @classmethod
    def of(cls, origin: Origin, ask: Ask, matches: Sequence[Match], clues: Clues) -> "Likeness":
        symptoms = [match.symptom.id for match in matches]
        captured = (name for match in matches for key in ("service", "gateway") if (name := match.values.get(key)))
        namespaces = sorted({clue.namespace for clue in clues.services if clue.namespace} - {"default"})
        about = (origin.channel, ask.cluster, ask.offline, sorted(symptoms), namespaces)
        certain = frozenset([*(clue.name for clue in clues.services), *clues.jobs, *captured])
        names = certain | {word for word in clues.words if sum(map(str.isdigit, word)) < DIGITS_IN_AN_ID}
        ids = {
            *clues.words,
            *clues.allocation_ids,
            *clues.nodes,
            *clues.virtual_ips,
            *map(str, clues.addresses),
        } - names
        return cls(
            about, certain, names, digest(about, sorted(names), sorted(ids)), digest(about, sorted(names), bool(ids))
        )


class Triage:
    def __init__(self, responder: Responder, config: SlackConfig) -> None:
        self._responder, self._config = responder, config
        self._outages: Shelf[Outage] = Shelf(responder.store, "outage", Outage, config.repeat_window_seconds)
        self._likenesses: Shelf[str] = Shelf(responder.store, "likeness", str, config.repeat_window_seconds)
        self._unchecked: dict[str, tuple[Origin, Ask, Likeness]] = {}
        self._stale_counts: set[str] = set()
        self.rechecks, self.redraws = Background(), Background()

    async def handle(self, origin: Origin, ask: Ask, counts: bool = True) -> str | None:
        """Gives the id of the new answer, or None for a repeat. An edit of a counted message does not count again."""
        understood = ask.taken_in(self._responder.bot.playbooks).understood
        like = Likeness.of(origin, ask, understood.matching.matches, understood.clues)
        async with self._responder.locks("likeness", like.without_ids):
            key = await self._likenesses.get(like.with_ids) or await self._likenesses.get(like.without_ids)
            outage = await self._outages.get(key) if key else None
            if not outage or (not outage.targeted and self._until_recheck(outage) <= 0):
                return await self._check(origin, ask, like, counts)
            if not outage.targeted:
                self._recheck_later(outage, origin, ask, like)
            if counts:
                await self.count(outage.answers[-1][1], origin)
            return None

    async def count(self, answer_id: str, origin: Origin) -> None:
        async with self._responder.locks("answer", answer_id):
            if answer := await self._responder.answers.get(answer_id):
                self._responder.answers.put(answer_id, answer.but(count=answer.count + 1))
        self._responder.metrics.repeats.inc()
        if answer_id not in self._stale_counts:
            self._stale_counts.add(answer_id)
            self.redraws.start(self._redraw_count(answer_id, origin))

    async def _check(self, origin: Origin, ask: Ask, like: Likeness, counts: bool) -> str | None:
        report = await self._responder.diagnose(ask)
        targets = frozenset(report.targets) or like.certain
        key, faults, now = digest(like.about, sorted(targets)), faults_of(report), time.time()
        async with self._responder.locks("outage", key):
            self._unchecked.pop(key, None)
            outage = await self._outages.get(key) or Outage(
                key=key, targeted=bool(targets), checked=now, ends=now + self._config.repeat_window_seconds
            )
            earlier = _answer_that_covers(outage, faults, report)
            current = earlier or (faults, (await self._responder.answer_in_thread(origin, ask, report)).id)
            answers = (*(each for each in outage.answers if each != current), current)
            self._outages.put(key, outage.but(checked=now, answers=answers), outage.ends)
        self._likenesses.put(like.with_ids, key, outage.ends)
        # Where an id led to the target, another id may lead to another one.
        if targets <= like.names:
            self._likenesses.put(like.without_ids, key, outage.ends)
        if earlier and counts:
            await self.count(earlier[1], origin)
        return None if earlier else current[1]

    def _until_recheck(self, outage: Outage) -> float:
        return outage.checked + self._config.recheck_seconds - time.time()

    def _recheck_later(self, outage: Outage, origin: Origin, ask: Ask, like: Likeness) -> None:
        """A copy that came too soon may still be a second outage, and may be the only sign of it."""
        if outage.key not in self._unchecked:
            self.rechecks.start(self._recheck(outage))
        self._unchecked[outage.key] = origin, ask, like

    async def _recheck(self, outage: Outage) -> None:
        await asyncio.sleep(self._until_recheck(outage))
        if waiting := self._unchecked.get(outage.key):
            async with self._responder.locks("likeness", waiting[2].without_ids):
                current = await self._outages.get(outage.key)
                if current and current.checked > outage.checked:
                    return
                if self._unchecked.pop(outage.key, None) and current:
                    await self._check(*waiting, counts=False)
                    await self._responder.store.save()

    async def _redraw_count(self, answer_id: str, origin: Origin) -> None:
        await asyncio.sleep(COUNT_REDRAW_SECONDS)
        async with self._responder.locks("answer", answer_id):
            self._stale_counts.discard(answer_id)
            if answer := await self._responder.answers.get(answer_id):
                await self._responder.redraw(answer, origin)


def _answer_that_covers(outage: Outage, faults: Faults, report: Report) -> tuple[Faults, str] | None:
    for known, answer in reversed(outage.answers):
        # Faults that dropped out because the cluster could not be read are no news.
        if outage.targeted or known == faults or (report.unread and faults <= known):
            return known, answer
    return None
