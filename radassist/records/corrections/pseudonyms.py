"""Names that stand for patients and studies, and mean nothing without this site's key."""

import hmac
import secrets

from radassist.imaging.study import Study, digest
from radassist.records.database import Database, now

LENGTH = 20
LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")
"""Without digits, no pseudonym holds an ID or a date by chance."""


class Pseudonyms:
    def __init__(self, database: Database) -> None:
        with database.transaction() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO site_key VALUES (1, ?, ?)", (secrets.token_bytes(32), now())
            )
            (self._secret,) = connection.execute("SELECT secret FROM site_key").fetchone()

    def patient(self, study: Study) -> str:
        """A change of name leaves it the same. With no ID and no name, it is the study's own."""
        patient = study.patient
        if patient.id:
            return self._keyed("id", patient.issuer, patient.id, patient.birth_date)
        if patient.name:
            return self._keyed("name", patient.name.casefold(), patient.birth_date)
        return self._keyed("nameless", study.key)

    def study(self, study: Study) -> str:
        return self._keyed("study", study.key)

    def _keyed(self, *parts: object) -> str:
        code = hmac.digest(self._secret, digest(*parts).encode(), "sha256")
        return code.hex()[:LENGTH].translate(LETTERS)
