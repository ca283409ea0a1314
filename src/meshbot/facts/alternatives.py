"""Files that cannot be deployed together, such as one job's prod and staging copies, are judged apart."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from weakref import WeakKeyDictionary

from meshbot.facts.core.values import Listing, or_else
from meshbot.facts.mesh import Mesh
from meshbot.facts.nomad.job import Job
from meshbot.jobfiles.document import Document


@dataclass(eq=False)
class _File:
    document: Document
    # What it defines that no file deployed with it can.
    claims: set[tuple[str | None, ...]]
    # The services that it is about, or None for every service.
    services: set[str] | None
    job: Job | None = None


@dataclass
class _Alternatives:
    files: list[_File]
    contested: list[_File]
    meshes: dict[frozenset[_File], Mesh] = field(default_factory=dict)


_BY_MESH: WeakKeyDictionary[Mesh, _Alternatives] = WeakKeyDictionary()


def meshes_for(mesh: Mesh, service: str) -> dict[Path, Mesh]:
    """For each file about the service that has a rival: the mesh as it is if that file is the one deployed."""
    if not mesh.job_files and not mesh.entry_files:
        return {}
    found = _BY_MESH.get(mesh) or _BY_MESH.setdefault(mesh, _alternatives_in(mesh))
    own = [file for file in found.contested if file.services is None or service in file.services]
    return {file.document.path: _mesh_with(file, found, mesh) for file in own}


def _alternatives_in(mesh: Mesh) -> _Alternatives:
    # The copies hold no reference to `mesh`, so that it can be freed.
    blank = replace(mesh, job_files=(), entry_files=())
    jobs = zip(mesh.job_files, mesh.file_jobs.known, strict=True)
    files = [_job_file(document, Job(blank, job.doc)) for document, job in jobs]
    for document in mesh.entry_files:
        kind, name = document.data["Kind"], document.data["Name"]
        files.append(_File(document, {(kind, name)}, None if kind == "proxy-defaults" else {name}))
    claimed = Counter(claim for file in files for claim in file.claims)
    return _Alternatives(files, [file for file in files if any(claimed[claim] > 1 for claim in file.claims)])


def _job_file(document: Document, job: Job) -> _File:
    job_id = or_else(lambda: job.id, str(document.path))
    services = Listing.attempt(lambda: job.services)
    names = set(services.map(lambda service: service.name).known)
    gateways = services.map(lambda service: service.name if service.gateway_kind else None).known
    claims: set[tuple[str | None, ...]] = {("job", or_else(lambda: job.namespace, None), job_id)}
    claims |= {("service", job_id, name) for name in names} | {("gateway", name) for name in gateways}
    return _File(document, claims, names, job)


def _mesh_with(chosen: _File, found: _Alternatives, mesh: Mesh) -> Mesh:
    """Of other rivals it takes the one whose path is most like the chosen file's: prod/ goes with prod/."""
    parts = set(chosen.document.path.parts)
    taken: set[tuple[str | None, ...]] = set()
    left_out = set()
    for file in sorted(
        found.contested, key=lambda file: (file is not chosen, -len(parts & {*file.document.path.parts}))
    ):
        if taken & file.claims:
            left_out.add(file)
        else:
            taken |= file.claims
    key = frozenset(left_out)
    if key not in found.meshes:
        kept = [file for file in found.files if file not in left_out]
        jobs, entries = (tuple(file.document for file in kept if bool(file.job) == is_job) for is_job in (True, False))
        found.meshes[key] = own = replace(mesh, job_files=jobs, entry_files=entries)
        # Redacting every job again for each alternative would be slow.
        own.file_jobs = Listing(Job(own, file.job.doc) for file in kept if file.job)
    return found.meshes[key]
