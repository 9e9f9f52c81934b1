"""`radassist pacs`: the arguments. The work is in `pacs_actions`, which loads only when run."""

import argparse
from datetime import date

from radassist.cli.options import Subparsers


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("pacs", help="search a PACS, receive studies and send reports")
    parser.set_defaults(run=run)
    actions = parser.add_subparsers(title="actions", metavar="ACTION", dest="action", required=True)

    def add(name: str, does: str) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=does, description=f"{does[0].upper()}{does[1:]}.")

    add("servers", "show the settings file and what it sets up")
    test = add("test", "test the connection to each server")
    password = add("password", "store a DICOMweb server's password in the system keyring")
    password.add_argument("server", metavar="SERVER")
    search = add("search", "list a PACS's radiograph studies")
    retrieve = add("retrieve", "bring the matching studies into the worklist, with their priors")
    for query in (search, retrieve):
        query.add_argument("accession", nargs="?", default="", metavar="ACCESSION")
        query.add_argument("--name", default="", help="the beginnings of its words, family first")
        query.add_argument("--patient-id", default="", metavar="ID")
        for end in ("--since", "--until"):
            query.add_argument(end, type=date.fromisoformat, metavar="YYYY-MM-DD")
        query.add_argument("--server", help="default: the first PACS")
    add("listen", "receive, watch the folder and work the outbox, until interrupted")
    send = add("send", "send a study's signed report")
    send.add_argument("accession", metavar="ACCESSION")
    send.add_argument("--key-images", action="store_true", help="send these to a PACS instead")
    for action in (test, send):
        action.add_argument("--server", help="only this one")
    outbox = add("outbox", "list what is unsent, and the latest of what was sent")
    outbox.add_argument("--cancel", type=int, metavar="ID", help="do not send this entry")
    outbox.add_argument("--retry", action="store_true", help="try all that is unsent now")
    held = add("held", "list the resends that are held for review")
    verdict = held.add_mutually_exclusive_group()
    verdict.add_argument("--accept", metavar="ID", help="list it under its new details")
    verdict.add_argument("--discard", metavar="ID", help="delete its images")


def run(arguments: argparse.Namespace) -> int:
    from radassist.cli.pacs_actions import perform

    return perform(arguments)
