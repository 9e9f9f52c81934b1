"""What each `radassist pacs` action does. Tables are printed with tabs between their columns."""

import getpass
import sys
import threading
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing, suppress

from radassist.cli.terminal import complain, one_line
from radassist.errors import RadAssistError
from radassist.exchange.network.configuration import network_file
from radassist.exchange.network.queries import Search
from radassist.exchange.network.servers import AnyServer, Network, WebServer
from radassist.imaging.study import Study
from radassist.records.outbox import KEY_IMAGES, Entry, Outbox
from radassist.records.store import Records
from radassist.workflow.pacs.background import Background, load_and_route
from radassist.workflow.pacs.checks import check_server
from radassist.workflow.pacs.hospital import Hospital
from radassist.workflow.pacs.sending import send_due


def perform(arguments: Namespace) -> int:
    actions = (servers, test, password, search, retrieve, listen, send, outbox, held)
    action = next(action for action in actions if action.__name__ == arguments.action)
    with closing(Records()) as records:
        problems = action(Hospital(records, load_and_route(records)), arguments)
    for problem in problems:
        complain(problem)
    return int(bool(problems))


def servers(hospital: Hospital, arguments: Namespace) -> list[str]:
    network = hospital.network
    _row("file", network_file())
    for server in network.servers:
        _row("server", server.name, server.address, f"sends {', '.join(server.send) or 'nothing'}")
    if receiver := network.receiver:
        callers = ", ".join(f"{caller.ae_title}@{caller.host}" for caller in receiver.callers)
        _row("receiver", network.ae_title, f"{receiver.host}:{receiver.port}", f"takes {callers}")
    if network.watch_folder:
        _row("watched", network.watch_folder)
    return []


def test(hospital: Hospital, arguments: Namespace) -> list[str]:
    network, problems = hospital.network, []
    for server in _chosen(network, arguments.server):
        passed, message = check_server(server, network.ae_title)
        if passed:
            _row(message)
        else:
            problems.append(message)
    return problems


def password(hospital: Hospital, arguments: Namespace) -> list[str]:
    from radassist.exchange.network.passwords import store_password

    server = hospital.pacs(arguments.server)
    if not isinstance(server, WebServer) or not server.user:
        return [f"{server.name} has no user in {network_file()}."]
    typed = getpass.getpass() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
    if not typed:
        return ["No password was given."]
    store_password(server, typed)
    return []


def search(hospital: Hospital, arguments: Namespace) -> list[str]:
    matches = hospital.search(hospital.pacs(arguments.server), _search(arguments))
    for study in matches.studies:
        _show_study(study)
    if matches.incomplete:
        return ["More studies match than are shown. Narrow the search."]
    return [] if matches.studies else ["No radiograph study matches."]


def retrieve(hospital: Hospital, arguments: Namespace) -> list[str]:
    server = hospital.pacs(arguments.server)
    matches = hospital.search(server, _search(arguments))
    if matches.incomplete:
        return ["Too many studies match. Narrow the search."]
    if not matches.studies:
        return ["No radiograph study matches."]
    if arguments.accession and len(matches.studies) > 1:
        return [f"{len(matches.studies)} studies have that accession number. Add --patient-id."]
    studies, problems = hospital.retrieve_all(server, matches.studies)
    for study in studies:
        _show_study(study)
        try:
            if warning := hospital.report_warning(server, study):
                complain(f"{study.accession}: {warning}")
            hospital.retrieve_priors(server, study)
        except RadAssistError as error:
            problems.append(f"{study.accession}, priors and other reports: {error}")
    return problems


def listen(hospital: Hospital, arguments: Namespace) -> list[str]:
    from radassist.exchange.pdf.application import ensure_application

    network = hospital.network
    if not (network.receiver or network.watch_folder or network.routes):
        return [f"{network_file()} sets up nothing to receive, watch or send."]
    # Qt must start on the main thread, and a PDF may be due at any time.
    ensure_application()
    servers(hospital, arguments)
    background = Background(hospital.records, complain)
    try:
        threading.Event().wait()
    finally:
        background.stop()
    return []


def send(hospital: Hospital, arguments: Namespace) -> list[str]:
    study = hospital.records.by_accession(arguments.accession)
    if arguments.key_images:
        routes = [(hospital.pacs(arguments.server).name, KEY_IMAGES)]
    else:
        names = [server.name for server in _chosen(hospital.network, arguments.server)]
        routes = [route for route in hospital.network.routes if route[0] in names]
    queue = Outbox(hospital.records.database)
    queue.add(study, routes)
    for server in hospital.network.sources:
        if server.name in dict(routes):
            # If it cannot be asked, the sending fails too, and says why.
            with suppress(RadAssistError):
                if warning := hospital.report_warning(server, study):
                    complain(warning)
    send_due(hospital.records, hospital.network, wait=True)
    return _show_entries([e for e in queue.of_study(study.key) if (e.server, e.format) in routes])


def outbox(hospital: Hospital, arguments: Namespace) -> list[str]:
    queue = Outbox(hospital.records.database)
    if arguments.cancel is not None:
        queue.cancel(arguments.cancel)
    if arguments.retry:
        queue.retry()
        send_due(hospital.records, hospital.network, wait=True)
    return _show_entries(queue.entries())


def held(hospital: Hospital, arguments: Namespace) -> list[str]:
    inbox = hospital.inbox
    resends = {resend.id: resend for resend in inbox.received.held()}
    if chosen := arguments.accept or arguments.discard:
        if chosen not in resends:
            return [f"Nothing is held under the ID {chosen}."]
        (inbox.accept if arguments.accept else inbox.discard)(resends.pop(chosen))
    for resend in resends.values():
        _row(resend.id, resend.known.accession, resend.known.patient.name, resend.changes)
    return []


def _chosen(network: Network, name: str | None) -> list[AnyServer]:
    if chosen := [server for server in network.servers if name in (None, server.name)]:
        return chosen
    raise RadAssistError(f"{network_file()} sets up no server{f' named {name}' if name else ''}.")


def _search(arguments: Namespace) -> Search:
    return Search(**{field: getattr(arguments, field) for field in Search.__dataclass_fields__})


def _show_study(study: Study) -> None:
    patient = study.patient
    who = patient.id, patient.name, patient.birth_date
    _row(study.accession, study.study_date, *who, study.description, study.uid)


def _show_entries(entries: Sequence[Entry]) -> list[str]:
    for e in entries:
        _row(e.id, e.study.accession, e.kind, e.format, e.server, e.state, e.problem)
    unsent = sum(entry.unsent for entry in entries)
    return [f"Not sent: {unsent}. To try again: radassist pacs outbox --retry"] if unsent else []


def _row(*cells: object) -> None:
    print(*(one_line(cell or "") for cell in cells), sep="\t", flush=True)
