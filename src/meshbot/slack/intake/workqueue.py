"""Holds each request from before its ack until its answer, in bounded lanes and across a restart."""

import logging
import time
from collections import Counter

from meshbot.config.slack import SlackConfig
from meshbot.errors import MeshbotError
from meshbot.history.database import DAY
from meshbot.history.diagnoses import new_id
from meshbot.slack.api import SlackError
from meshbot.slack.concurrency import Background
from meshbot.slack.handlers.buttons import on_press
from meshbot.slack.handlers.commands import run_command
from meshbot.slack.handlers.conversation import Conversation
from meshbot.slack.handlers.responder import Responder, is_search
from meshbot.slack.intake.gists import task_to_store
from meshbot.slack.intake.grammar import parse_message
from meshbot.slack.intake.requests import Ask, Command, Data, Press, Shortcut, Task
from meshbot.slack.logs import event, log
from meshbot.slack.store import Shelf

RESPONSE_URL_SECONDS = 30 * 60
MAX_STARTS = 3
# Most overheard messages only add to a count, so their lane is longer.
OVERHEARD_FACTOR = 10


class BusyError(MeshbotError):
    """A request that meshbot has no room for."""


class Pending(Data):
    task: Task
    ends: float
    starts: int = 1


def lane_of(task: Task) -> str:
    if isinstance(task, Press):
        return "named"
    if isinstance(task, Command):
        ask = task.ask
    elif isinstance(task, Shortcut):
        ask = Ask(text=task.said.text, gist=task.said.gist)
    elif task.addressed:
        ask = parse_message(task.said.text).but(gist=task.said.gist)
    else:
        return "overheard"
    return "search" if is_search(ask) else "named"


class WorkQueue:
    def __init__(self, responder: Responder, conversation: Conversation, config: SlackConfig) -> None:
        self._responder, self._conversation, self._size = responder, conversation, config.queue_size
        self._pending: Shelf[Pending] = Shelf(responder.store, "pending", Pending, RESPONSE_URL_SECONDS)
        self._taken: Shelf[str] = Shelf(responder.store, "taken", str, DAY)
        self._in_lane: Counter[str] = Counter()
        self.running = Background()

    async def add(self, task: Task, once: tuple[str, str] | None = None) -> None:
        """`once` is a message's key and the digest of its content: the same content is taken only once."""
        lane, to_store = lane_of(task), task_to_store(task, self._responder.bot.playbooks)
        async with self._responder.locks("taken", once or new_id()):
            if once and await self._taken.get(once[0]) == once[1]:
                self._responder.metrics.requests.labels(task.kind, "duplicate").inc()
                return
            if self._in_lane[lane] >= self._size * (OVERHEARD_FACTOR if lane == "overheard" else 1):
                self._responder.metrics.requests.labels(task.kind, "queue_full").inc()
                event("queue full", logging.WARNING, lane=lane)
                advice = " A question that names a service, with service:NAME, does not wait for searches."
                raise BusyError(
                    "meshbot's queue is full, so it cannot take this request. Try again in a minute."
                    + (advice if lane == "search" else "")
                )
            if once:
                self._taken.put(*once)
            self._start(new_id(), Pending(task=task, ends=time.time() + RESPONSE_URL_SECONDS), lane, to_store)
        await self._responder.store.save()

    async def resume(self) -> None:
        """Starts again whatever the last process acked and did not answer."""
        for key, pending in (await self._pending.saved()).items():
            event("resuming", kind=pending.task.kind, channel=pending.task.origin.channel)
            self._start(key, pending.but(starts=pending.starts + 1), lane_of(pending.task), pending.task)

    def _start(self, key: str, pending: Pending, lane: str, to_store: Task) -> None:
        self._pending.put(key, pending.but(task=to_store), pending.ends)
        self._count(lane, 1)
        self.running.start(self._run(key, pending, lane))

    def _count(self, lane: str, change: int) -> None:
        self._in_lane[lane] += change
        self._responder.metrics.in_hand.labels(lane).set(self._in_lane[lane])

    async def _run(self, key: str, pending: Pending, lane: str) -> None:
        task = pending.task
        if pending.starts > 1:
            await self._responder.store.save()  # If this request is what kills the process, its starts must add up.
        outcome, problem = await self._attempt(pending)
        if problem and lane != "overheard":
            try:
                await self._responder.tell(task.origin, problem)
            except SlackError as error:
                event("reply not delivered", logging.ERROR, error=error.code, channel=task.origin.channel)
        self._pending.drop(key, scrub=bool(task.origin.response_url))
        self._count(lane, -1)
        await self._responder.store.save()
        self._responder.metrics.requests.labels(task.kind, outcome).inc()
        event("request", kind=task.kind, outcome=outcome, channel=task.origin.channel, user=task.origin.user)

    async def _attempt(self, pending: Pending) -> tuple[str, str | None]:
        """Gives the outcome, and what to tell the person if it went wrong."""
        if pending.starts > MAX_STARTS:
            return "failed", f"meshbot stopped {MAX_STARTS} times while working on this, and has given up. Ask again."
        try:
            await self._handle(pending.task)
        except MeshbotError as error:
            return "refused", str(error)
        except SlackError as error:
            event("slack call failed", logging.ERROR, error=error.code, channel=pending.task.origin.channel)
            return "failed", f"meshbot could not finish: a call to Slack failed ({error.code}). Try again."
        except Exception:
            log.exception("request failed")
            return "failed", "meshbot hit an internal error while working on this. Its log has the details."
        return "done", None

    async def _handle(self, task: Task) -> None:
        self._responder.access.require_allowed(task.origin)
        if isinstance(task, Command):
            if task.had_secret:
                await self._responder.warn_of_secret(task.origin, task.origin.user)
            await run_command(self._responder, task.origin, task.ask)
        elif isinstance(task, Press):
            await on_press(self._responder, task)
        elif isinstance(task, Shortcut):
            await self._conversation.on_shortcut(task)
        else:
            await self._conversation.on_message(task)
