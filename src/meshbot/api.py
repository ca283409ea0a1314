"""meshbot as a library. The CLI and the Slack bot are both thin layers over this."""

import contextlib
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from meshbot.config.settings import Cluster, Settings, load_settings
from meshbot.diagnosis.commands import survey
from meshbot.diagnosis.commands.envoy_dumps import examine_dumps, understand, withdraw_bulk_verdicts
from meshbot.diagnosis.commands.intake import Intake, take_in
from meshbot.diagnosis.commands.names_read import wanted_by
from meshbot.diagnosis.commands.question import Question
from meshbot.diagnosis.commands.recording import read_everything
from meshbot.diagnosis.commands.why import Why
from meshbot.diagnosis.engine.examination import Examination, Progress
from meshbot.diagnosis.engine.loader import Loader
from meshbot.diagnosis.engine.shared_views import SharedViews
from meshbot.diagnosis.findings.assembly import report_on
from meshbot.diagnosis.findings.diffs import with_diffs
from meshbot.diagnosis.findings.path import path_of
from meshbot.errors import InputError
from meshbot.facts.core.values import Unknown, Version
from meshbot.facts.mesh import Mesh
from meshbot.jobfiles.loading import load_files
from meshbot.matching.matcher import Match, Matching
from meshbot.paste.paste import read_paste
from meshbot.playbooks.library import Playbooks, load_playbooks
from meshbot.redact import redact_text
from meshbot.report.model import Matched, Mode, Report, Status
from meshbot.report.words import counted
from meshbot.sources.envoy.dumps import load_dumps
from meshbot.sources.envoy.pages import find_pages
from meshbot.sources.kept import kept_of
from meshbot.sources.resources import NoReader, Reader
from meshbot.sources.snapshot import SCOPE_KEYS, Snapshot, load_snapshot

DEMO = Path(__file__).with_name("demo.json")

# Limits on a search for an error's cause, so that one question cannot flood a struggling cluster.
SEARCH_REQUESTS = 400
SEARCH_SUSPECTS = 40

_OFFLINE = "offline: no cluster was read"
_NO_CLUSTER = "it needs a cluster"
_MAX_NAME_LENGTH = 256


class Meshbot:
    """Diagnoses a mesh. Use it as `async with Meshbot() as bot`; it connects only when a question needs it.

    With `snapshot`, every answer comes from that file instead of a cluster.
    """

    def __init__(self, settings: Settings | None = None, *, snapshot: Path | None = None) -> None:
        self.settings = settings or load_settings()
        self.playbooks = self._load_playbooks()
        self._snapshot = load_snapshot(snapshot) if snapshot else None
        self._mode = Mode.LIVE if snapshot is None else Mode.DEMO if snapshot == DEMO else Mode.SNAPSHOT
        self._readers: dict[str, Reader] = {}
        self._views = SharedViews()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        while self._readers:
            await self._readers.popitem()[1].aclose()

    def reload_playbooks(self) -> None:
        """Raises MeshbotError, and keeps the old set, if a playbook is broken."""
        self.playbooks = self._load_playbooks()

    def match(self, text: str | bytes, *, asked: bool = True) -> Matching:
        """Says which symptoms a paste shows, without reading any cluster."""
        pasted = find_pages(read_paste(text).text)
        if dumps := load_dumps((), pasted):
            return understand(pasted.rest, dumps, self.playbooks, asked=asked).matching
        return self.playbooks.matcher.match(pasted.rest, asked=asked)

    async def why(self, question: Question, *, _intake: Intake | None = None) -> Report:
        """Matches an error, and checks the causes that can give it."""
        _check_names(question.service, question.job, question.alloc, question.namespace)
        playbooks = self.playbooks
        # The CLI and the bot read the text themselves, since they need it for the history too.
        intake = _intake or take_in(question, playbooks)
        pasted, dumps, understood = intake.pasted, intake.dumps, intake.understood
        matching = understood.matching
        files = load_files(question.job_files) if question.job_files else None
        mesh = self._mesh(question.cluster, question.namespace)
        mesh.dumps = dumps
        if files:
            mesh.job_files, mesh.entry_files, mesh.files_only = files.jobs, files.entries, question.offline
        blank = replace(
            self._blank("why", mesh, offline=question.offline),
            matches=tuple(map(_matched, matching.matches)),
            suggestions=tuple(map(_matched, matching.suggestions)),
            notes=("Your paste held a secret. meshbot removed it, but you should rotate it.",) * intake.had_secret,
        )
        if pasted.problem:
            blank = replace(blank, notes=(*blank.notes, f"Your paste was not read as an Envoy dump: {pasted.problem}."))
        if not (matching.matches or (dumps and question.asked)):
            return blank
        reader = NoReader(_OFFLINE) if question.offline else self._reader(question.cluster)
        shared = not (question.service or question.job or question.alloc or question.offline or files or dumps)
        async with self._examining(
            mesh, reader, self.settings.config.deadline, limited=True, shared=shared
        ) as examination:
            named = await Why(examination, playbooks, question, matching.matches, understood.clues).run()
            await examine_dumps(examination, playbooks, understood)
            return await self._report(examination, replace(blank, targets=tuple(named)))

    async def check(self, service: str, namespace: str | None = None, cluster: str | None = None) -> Report:
        """Runs every cause that applies on one service and its neighbours."""
        _check_names(service, namespace)
        mesh = self._mesh(cluster, namespace)
        async with self._examining(mesh, self._reader(cluster), self.settings.config.deadline) as examination:
            checked = await survey.check_service(examination, self.playbooks.causes.values(), service)
            report = await self._report(examination, replace(self._blank("check", mesh), targets=(service,)))
            return replace(
                report,
                path=await examination.loader.resolve(lambda: path_of(checked, report, self.playbooks)),
            )

    async def scan(
        self, namespace: str | None = None, cluster: str | None = None, *, progress: Progress | None = None
    ) -> Report:
        """Runs every cause that applies on the whole mesh. `progress` is told how many checks are done, of how many."""
        _check_names(namespace)
        mesh = self._mesh(cluster, namespace)
        async with self._examining(
            mesh, self._reader(cluster), self.settings.config.scan_deadline, shared=True
        ) as examination:
            examination.progress = progress
            await survey.scan_mesh(examination, self.playbooks.causes.values())
            return await self._report(examination, self._blank("scan", mesh))

    async def lint(
        self,
        paths: Sequence[Path],
        *,
        variables: Mapping[str, str] | None = None,
        var_files: Sequence[Path] = (),
        nomad_version: str | None = None,
    ) -> Report:
        """Judges job files and config entries together, with no cluster."""
        files = load_files(paths, variables or {}, var_files)
        mesh = Mesh("files", datetime.now(UTC), job_files=files.jobs, entry_files=files.entries, files_only=True)
        try:
            mesh.assumed_nomad_version = Version.parse(nomad_version) if nomad_version else None
        except Unknown as error:
            raise InputError(f"--nomad-version: {error.reason}; write it like 1.11.3") from error
        async with self._examining(mesh, NoReader(_NO_CLUSTER), self.settings.config.scan_deadline) as examination:
            examination.screen_above = len(mesh.inventory.names.known)
            await survey.lint_files(examination, self.playbooks.causes.values())
            examination.verdicts[:] = [
                each
                for each in examination.verdicts
                if each.status is not Status.UNCHECKED or each.reason != _NO_CLUSTER
            ]
            read = f"Read {counted(len(files.jobs), 'job')} and {counted(len(files.entries), 'config file')}."
            examination.notes.append(f"{read} Causes that only a running cluster can show were not checked.")
            return await self._report(examination, self._blank("lint", mesh, offline=True))

    async def snapshot(
        self, path: Path, namespace: str | None = None, cluster: str | None = None, *, progress: Progress | None = None
    ) -> Report:
        """Records what diagnoses read into one redacted file, and gives a scan of it."""
        _check_names(namespace)
        mesh = self._mesh(cluster, namespace)
        async with self._examining(mesh, self._reader(cluster), self.settings.config.scan_deadline) as examination:
            examination.progress = progress
            services = await read_everything(examination, self.playbooks)
            report = await self._report(examination, self._blank("snapshot", mesh))
        if any(
            not each.failure and key.kind.source in ("nomad", "consul") for key, each in mesh.store.readings.items()
        ):
            resources = kept_of(mesh.store.readings, wanted_by(self.playbooks))
            scope = {name: value for name in SCOPE_KEYS if (value := getattr(mesh, name))}
            Snapshot(mesh.cluster, mesh.time, mesh.namespace, resources, services, scope).save(path)
            return report
        raise InputError(f"Nothing was recorded. {' '.join(report.notes)}")

    def _load_playbooks(self) -> Playbooks:
        return load_playbooks(self.settings.playbook_folders)

    def _mesh(self, cluster_name: str | None, namespace: str | None) -> Mesh:
        namespace = namespace or None
        if snapshot := self._snapshot:
            if cluster_name not in (None, snapshot.cluster):
                raise InputError(f'The snapshot is of cluster "{snapshot.cluster}", not "{cluster_name}".')
            if snapshot.namespace and namespace not in (None, "*", snapshot.namespace):
                raise InputError(f'The snapshot holds only namespace "{snapshot.namespace}".')
            only = snapshot.namespace if namespace in (None, "*") else namespace
            return Mesh(
                snapshot.cluster,
                snapshot.captured_at.astimezone(UTC),
                namespace=only,
                listed_namespace=snapshot.namespace or "*",
                **snapshot.scope,
            )
        cluster = self.settings.cluster(cluster_name)
        listed = namespace or cluster.nomad.namespace or "*"
        return Mesh(
            cluster.name,
            datetime.now(UTC),
            namespace=None if listed == "*" else listed,
            listed_namespace=listed,
            region=cluster.nomad.region,
            datacenter=cluster.consul.datacenter,
            consul_namespace=cluster.consul.namespace,
            partition=cluster.consul.partition,
        )

    def _reader(self, cluster_name: str | None) -> Reader:
        if self._snapshot:
            return self._snapshot
        cluster = self.settings.cluster(cluster_name)
        if cluster.name not in self._readers:
            self._readers[cluster.name] = self._connect(cluster)
        return self._readers[cluster.name]

    def _connect(self, cluster: Cluster) -> Reader:
        # Imported here, so that an offline answer does not wait for httpx to load.
        from meshbot.sources.envoy.reader import EnvoyReader
        from meshbot.sources.live import LiveReader

        environ, deadline = self.settings.environ, self.settings.config.deadline
        return EnvoyReader(LiveReader(cluster, environ, deadline), cluster, environ, deadline)

    def _blank(self, command: str, mesh: Mesh, *, offline: bool = False) -> Report:
        return Report(command, mesh.cluster, Mode.OFFLINE if offline else self._mode, mesh.time)

    @contextlib.asynccontextmanager
    async def _examining(
        self, mesh: Mesh, reader: Reader, deadline: float, *, limited: bool = False, shared: bool = False
    ) -> AsyncIterator[Examination]:
        """A `shared` examination may get, in place of `mesh`, the view that a like one is using."""

        def loader_for(own: Mesh) -> Loader:
            return Loader(reader, own.store, deadline, SEARCH_REQUESTS if limited else None)

        name = (mesh.cluster, mesh.namespace, limited) if shared else None
        async with self._views.view(name, mesh, loader_for) as (view, loader):
            yield Examination(view, loader, self.settings.config.screen_above, SEARCH_SUSPECTS if limited else None)

    async def _report(self, examination: Examination, blank: Report) -> Report:
        await withdraw_bulk_verdicts(examination, wanted_a_cause=bool(blank.matches))
        report = await report_on(
            examination, replace(blank, checked_at=examination.mesh.time), self.settings.config.suppress
        )
        return with_diffs(report, (*examination.mesh.job_files, *examination.mesh.entry_files))


def _matched(match: Match) -> Matched:
    symptom = match.symptom
    return Matched(symptom.id, match.score, symptom.title, symptom.explanation, symptom.by_hand)


def _check_names(*names: str | None) -> None:
    for name in names:
        if name is None:
            continue
        if not name.strip() or not name.isprintable() or len(name) > _MAX_NAME_LENGTH or redact_text(name) != name:
            raise InputError("A name that you gave is empty, too long, or holds a control character or a secret.")
