"""Messages: mentions, DMs, the shortcut, follow-ups in a thread, and what is overheard in triage channels."""

import asyncio

from meshbot.errors import InputError, MeshbotError
from meshbot.history.database import DAY
from meshbot.history.gist import joined_gists
from meshbot.paste.mentions import find_mentions
from meshbot.paste.paste import read_paste
from meshbot.report.model import Status
from meshbot.slack.api import SlackError
from meshbot.slack.handlers.commands import run_command
from meshbot.slack.handlers.repeats import Triage, faults_of
from meshbot.slack.handlers.responder import Responder, is_search
from meshbot.slack.intake.grammar import bare_name, parse_message, with_options
from meshbot.slack.intake.messages import read_message
from meshbot.slack.intake.requests import Ask, Message, Origin, Said, Shortcut
from meshbot.slack.replies.answers import Answer
from meshbot.slack.store import Shelf

COUNTED = "counted"
MOST_READ_IN_THREAD = 50


class Conversation:
    def __init__(self, responder: Responder, triage: Triage) -> None:
        self._responder, self._triage = responder, triage
        seconds = responder.store.retention_days * DAY
        self._replies: Shelf[str] = Shelf(responder.store, "reply", str, seconds)
        self._warned: Shelf[bool] = Shelf(responder.store, "warned", bool, seconds)

    async def worth_reading(self, origin: Origin, said: Said, addressed: bool) -> Message | None:
        """Decides from what is at hand, before the ack, whether a message may need an answer."""
        message = Message(origin=origin, said=said, addressed=addressed)
        if addressed:
            return message
        context = await self._context(origin)
        if not context and origin.channel not in self._responder.access.triage_channels:
            return None
        if self._matches(said.text, asked=False):
            return message
        if context and (options := _refinement(said.text)):
            known = {finding.target for finding in context.report.findings}
            return message.but(unproven=options.get("service") not in known)
        return message.but(unproven=True) if said.snippets else None

    async def on_shortcut(self, task: Shortcut) -> None:
        said = await self._with_snippets(task.said, asked=True)
        await self._warn(task.origin, said)
        if not (said.text or said.gist):
            raise InputError("That message has no text to diagnose. meshbot cannot read screenshots.")
        await self._responder.answer_privately(task.origin, Ask(text=said.text, gist=said.gist))

    async def on_message(self, task: Message) -> None:
        # In order within a thread, so that a follow-up or an edit meets the answer that it builds on.
        async with self._responder.locks("thread", task.origin.channel, task.origin.root):
            if task.addressed:
                await self._on_addressed(task.origin, task.said)
            else:
                await self._on_overheard(task.origin, await self._with_snippets(task.said, asked=False))

    async def _on_addressed(self, origin: Origin, said: Said) -> None:
        ask = parse_message(said.text)
        said = await self._with_snippets(said.but(text=ask.text), asked=True)
        await self._warn(origin, said)
        if ask.verb == "why":
            ask = await self._complete(origin, ask.but(text=said.text, gist=said.gist))
        if ask.verb in ("why", "check", "status", "scan"):
            await self._reply(origin, ask)
        else:
            await run_command(self._responder, origin, ask)

    async def _on_overheard(self, origin: Origin, said: Said) -> None:
        context = await self._context(origin)
        ask = Ask(text=said.text, gist=said.gist, asked=False)
        if not self._shows_an_error(ask):
            if context and (options := _refinement(said.text)):
                narrowed = _narrowed(context.ask, options)
                if not bare_name(said.text) or await self._is_service(origin, narrowed, context):
                    await self._reply(origin, narrowed)
            return
        await self._warn(origin, said)
        earlier = await self._replies.get(_key(origin))
        if earlier and earlier != COUNTED:
            await self._reply(origin, self._carry(context.ask, ask) if context and context.id != earlier else ask)
        elif context:
            await self._reply(origin, self._carry(context.ask, ask), unless_same_as=context)
        else:
            ask = self._responder.access.confine(ask, origin, public=True)
            self._replies.put(_key(origin), await self._triage.handle(origin, ask, counts=not earlier) or COUNTED)

    async def _reply(self, origin: Origin, ask: Ask, unless_same_as: Answer | None = None) -> None:
        responder = self._responder
        ask = responder.access.confine(ask, origin, public=True)
        report = await responder.diagnose(ask)
        earlier = await self._replies.get(_key(origin))
        if earlier and earlier != COUNTED:
            async with responder.locks("answer", earlier):
                if answer := await responder.answers.get(earlier):
                    answer = await responder.with_report(
                        answer.but(watched=(), banner=None, feedback=None), ask, report
                    )
                    await responder.redraw(answer, origin)
                    await responder.record(answer)
                    return
        if unless_same_as:
            before = unless_same_as.report
            known = {match.playbook for match in before.matches} >= {match.playbook for match in report.matches}
            if known and faults_of(before) == faults_of(report) and before.targets == report.targets:
                if not earlier:
                    await self._triage.count(unless_same_as.id, origin)
                self._replies.put(_key(origin), COUNTED)
                return
        self._replies.put(_key(origin), (await responder.answer_in_thread(origin, ask, report)).id)

    async def _complete(self, origin: Origin, ask: Ask) -> Ask:
        """Fills in from the thread what a mention leaves out."""
        context = await self._context(origin)
        if context and context.id == await self._replies.get(_key(origin)):
            context = None  # This is an edit of the message that the context came from.
        if self._shows_an_error(ask):
            return self._carry(context.ask, ask) if context else ask
        if context:
            base = _narrowed(context.ask, ask.options)
        elif origin.thread and (found := await self._thread_error(origin, ask.gist.text if ask.gist else ask.text)):
            base = ask.but(text=found, gist=None)
        else:
            return ask if ask.text or ask.gist else Ask(verb="help")
        named = _narrowed(base, {"service": name}) if (name := bare_name(ask.text)) else None
        if named and await self._is_service(origin, named, context):
            return named
        # Words such as "any idea?" add nothing; a line that names a service or an allocation does.
        if not is_search(Ask(text=ask.text, gist=ask.gist)):
            return self._carry(base, ask)
        return ask if not ask.options and await self._names_a_subject(origin, ask) else base

    async def _names_a_subject(self, origin: Origin, ask: Ask) -> bool:
        """Whether words such as "is checkout down?" are a question of their own. Only the cluster can tell."""
        if not (ask.gist or find_mentions(ask.text).troubled):
            return False
        responder = self._responder
        return bool((await responder.diagnose(responder.access.confine(ask, origin, public=True))).subjects)

    async def _is_service(self, origin: Origin, ask: Ask, context: Answer | None) -> bool:
        """A word such as "thanks" looks just like a name, so the cluster must be seen to have it."""
        if context and ask.service in {fault.target for fault in context.report.faults}:
            return True
        try:
            check = self._responder.access.confine(ask.but(verb="check"), origin, public=True)
            report = await self._responder.diagnose(check)
        except MeshbotError:
            return False
        judged = {finding.target for finding in report.findings if finding.status is not Status.UNCHECKED}
        return ask.service in judged and not report.unread

    async def _thread_error(self, origin: Origin, own_text: str) -> str | None:
        """The thread's latest error; failing that its first message, which may be an error with no playbook."""
        me = self._responder.me
        try:
            messages = await self._responder.api.thread(origin.channel, origin.root or "")
        except SlackError as error:
            raise InputError(
                f"meshbot cannot read this thread ({error.code}). Paste the error with the mention."
            ) from error
        others = [each for each in messages if each.get("user") != me.user and each.get("bot_id") != me.bot]
        others = [each for each in others if each["ts"] != origin.ts]
        first = ""
        for message in reversed(others[:1] + others[1:][-MOST_READ_IN_THREAD:]):
            try:
                said = await self._with_snippets(read_message(message, me.user), asked=False)
            except InputError:
                continue
            if self._matches(said.text, asked=message["ts"] == origin.root):
                await self._warn(origin.but(ts=said.ts), said)
                return said.text
            first = said.text if message["ts"] == origin.root else first
        return first if len(first) > len(own_text) else None

    async def _with_snippets(self, said: Said, asked: bool) -> Said:
        for snippet in said.snippets:
            try:
                if content := await self._responder.api.download(snippet):
                    paste = await asyncio.to_thread(read_paste, content)
                    text = f"{said.text}\n{paste.text}".strip()
                    said = said.but(text=text, had_secret=said.had_secret or paste.had_secret)
            except (InputError, SlackError):
                if asked and not self._matches(said.text, asked=True):
                    raise
        return said

    async def _warn(self, origin: Origin, said: Said) -> None:
        if said.had_secret and not await self._warned.get(_key(origin)):
            self._warned.put(_key(origin), True)
            await self._responder.warn_of_secret(origin, said.author)

    async def _context(self, origin: Origin) -> Answer | None:
        # Alerts that a bot posts into one thread are separate errors, not follow-ups.
        return await self._responder.context_of(origin) if origin.user else None

    def _shows_an_error(self, ask: Ask) -> bool:
        return bool(ask.gist and ask.gist.matches) or self._matches(ask.text, ask.asked)

    def _carry(self, before: Ask, ask: Ask) -> Ask:
        """A later paste joins the earlier one. It keeps the thread's target unless it names its own."""
        if not is_search(ask):
            before = before.but(service=None, job=None, alloc=None)
        gist = before.gist
        if ask.gist and gist:
            gist = joined_gists(ask.gist, gist, self._responder.bot.playbooks)
        text = f"{ask.text}\n{before.text}".strip()
        return before.but(verb="why", text=text, gist=gist or ask.gist, asked=ask.asked or before.asked, **ask.options)

    def _matches(self, text: str, asked: bool) -> bool:
        return bool(text and self._responder.bot.match(text, asked=asked).matches)


def _key(origin: Origin) -> str:
    return f"{origin.channel}/{origin.ts}"


def _refinement(text: str) -> dict[str, str]:
    """The options that a message gives, when it is nothing but options or a name."""
    ask = with_options(text)
    if not ask.text:
        return ask.options
    name = bare_name(ask.text)
    return {**ask.options, "service": name} if name else {}


def _narrowed(ask: Ask, options: dict[str, str]) -> Ask:
    if options.keys() & {"service", "job", "alloc"}:
        ask = ask.but(service=None, job=None, alloc=None, verb="why" if ask.text or ask.gist else "check")
    return ask.but(**options)
