"""A PACS by DICOMweb: QIDO-RS, WADO-RS and STOW-RS (PS3.18)."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, cast

import requests
from dicomweb_client.web import DICOMwebClient
from pydicom import Dataset
from requests.adapters import HTTPAdapter

from radassist.errors import RadAssistError
from radassist.exchange.network.archive import MOST_MATCHES, UNIQUE_KEYS, Level, Take
from radassist.exchange.network.connections import Refused, Unavailable, tls_context, unavailable
from radassist.exchange.network.servers import WebServer
from radassist.imaging.attributes import text, values

AS_STORED = (("application/dicom", "*"),)
LOG_IN_AGAIN = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class WebArchive:
    def __init__(self, server: WebServer, session: requests.Session) -> None:
        self._server = server
        self._client = DICOMwebClient(
            server.url.rstrip("/"), session, permissive_uid=True, timeout=server.timeout
        )
        self._client.set_http_retry_params(retry=False)

    def find(self, level: Level, keys: Mapping[str, str], most: int) -> list[Dataset]:
        filters = {keyword: value for keyword, value in keys.items() if value}
        fields = [keyword for keyword in keys if keyword not in filters]
        search, parents = {
            "STUDY": (self._client.search_for_studies, ()),
            "SERIES": (self._client.search_for_series, ("STUDY",)),
            "IMAGE": (self._client.search_for_instances, ("STUDY", "SERIES")),
        }[level]
        path = [filters.pop(UNIQUE_KEYS[parent]) for parent in parents]
        matches: dict[str, Dataset] = {}
        offset = 0
        # All are asked for at once, since some servers lose matches after an offset and others
        # ignore it. But a server may have a page size of its own, so a short page is not the last.
        while len(matches) < most:
            with self._explained("the search"):
                page = search(  # type: ignore[operator]
                    *path,
                    limit=most,
                    offset=offset,
                    fields=fields,
                    search_filters=filters,
                )
                found = {text(match, UNIQUE_KEYS[level]): match for match in map(_dataset, page)}
            if found.keys() <= matches.keys():
                break
            matches |= found
            offset += len(page)
        return list(matches.values())[:most]

    def retrieve(self, study_uid: str, series_uid: str, take: Take) -> None:
        """Image by image: an answer for a whole series can leave some out without a word."""
        keys = {"StudyInstanceUID": study_uid, "SeriesInstanceUID": series_uid}
        problems = []
        for match in self.find("IMAGE", keys, MOST_MATCHES):
            file = io.BytesIO()
            try:
                with self._explained("an image"):
                    uids = (study_uid, series_uid, text(match, "SOPInstanceUID"))
                    self._client.retrieve_instance(*uids, AS_STORED).save_as(file)
                take(file.getvalue())
            except RadAssistError as error:
                problems.append(error)
        if problems:
            raise problems[0]

    def store(self, datasets: Sequence[Dataset]) -> None:
        with self._explained("the report"):
            answer = self._client.store_instances(datasets)
        if failures := values(answer, "FailedSOPSequence"):
            raise Refused(
                f"{self._server.name} refused {len(failures)} of {len(datasets)} objects."
            )
        # A login page also comes with status 200.
        if len(values(answer, "ReferencedSOPSequence")) < len(datasets):
            raise Unavailable(f"{self._server.name} did not confirm that it stored the report.")

    @contextmanager
    def _explained(self, subject: str) -> Iterator[None]:
        name = self._server.name
        try:
            yield
        except requests.TooManyRedirects as error:
            raise Refused(f"{name} redirects elsewhere. Set up its final URL.") from error
        except requests.HTTPError as error:
            code = cast(requests.Response, error.response).status_code
            if code in LOG_IN_AGAIN:
                raise Unavailable(f"{name} refused the login (HTTP {code}).") from error
            failure = Unavailable if code >= 500 or code in BUSY else Refused
            raise failure(f"{name} refused {subject} (HTTP {code}).") from error
        # The parsers raise every kind of exception on an answer that is not DICOM.
        except Exception as error:
            if isinstance(error, OSError) and not isinstance(error, ValueError):
                raise unavailable(self._server, error) from error
            raise Unavailable(f"{name} did not answer in DICOMweb. Check its URL.") from error


class _Adapter(HTTPAdapter):
    def __init__(self, server: WebServer) -> None:
        self._context = tls_context(server) if server.url.startswith("https") else None
        super().__init__()

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options, ssl_context=self._context)

    def cert_verify(self, *arguments: Any, **options: Any) -> None:
        """The context verifies. Requests would add its own authorities to those of `ca_file`."""

    def add_headers(self, request: requests.PreparedRequest, **options: Any) -> None:
        # dicomweb-client writes this header without the port.
        request.headers.pop("Host", None)

    def request_url(self, request: requests.PreparedRequest, proxies: Any) -> str:
        """A wildcard needs no escape (RFC 3986 3.4), and Debian's Orthanc decodes none."""
        return request.path_url.replace("%2A", "*")


def open_session(server: WebServer, password: str) -> requests.Session:
    """It talks to the server's own address only: through no proxy, and after no redirect."""
    session = requests.Session()
    session.trust_env = False
    session.max_redirects = 0
    session.headers["Accept"] = "application/dicom+json"
    session.mount(server.url.partition(":")[0] + "://", _Adapter(server))
    if server.user:
        from radassist.exchange.network.passwords import password_for

        login = server.user.encode(), (password or password_for(server)).encode()
        session.auth = requests.auth.HTTPBasicAuth(*login)
    return session


def _dataset(match: dict[str, Any]) -> Dataset:
    """Only the top level is read, so that one odd attribute cannot spoil a search."""
    dataset = Dataset()
    for tag, attribute in match.items():
        if attribute["vr"] in ("CS", "DA", "LO", "PN", "SH", "TM", "UI"):
            dataset.update(Dataset.from_json({tag: attribute}))
    return dataset
