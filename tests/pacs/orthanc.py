"""A real Orthanc with its own folder and ports, on loopback alone."""

import json
import os
import subprocess
import time
from pathlib import Path

import requests

from tests.pacs.site import HOST, as_bytes, free_ports

PATIENCE_SECONDS = 120


class Orthanc:
    def __init__(self, folder, **options):
        self.folder = folder
        self.http_port, self.dicom_port, self.receiver_port = free_ports(3)
        self.url = f"http://{HOST}:{self.http_port}"
        self.session = requests.Session()
        self.session.trust_env = False
        us = {"AET": "RADASSIST", "Host": HOST, "Port": self.receiver_port}
        settings = {
            "StorageDirectory": str(folder / "storage"),
            "IndexDirectory": str(folder / "storage"),
            "Plugins": ["/usr/share/orthanc/plugins/libOrthancDicomWeb.so"],
            "DicomWeb": {"Enable": True},
            "HttpPort": self.http_port,
            "HttpThreadsCount": 4,
            "RemoteAccessAllowed": False,
            "AuthenticationEnabled": False,
            "DicomPort": self.dicom_port,
            "DicomAet": "ORTHANC",
            "DicomCheckCalledAet": True,
            "DicomCheckModalityHost": True,
            "DicomAlwaysAllowEcho": False,
            "DicomAlwaysAllowStore": False,
            "DicomModalities": {"radassist": us | {"UseDicomTls": "DicomTlsEnabled" in options}},
            "DefaultEncoding": "Utf8",
            "SyncStorageArea": False,
        }
        (folder / "orthanc.json").write_text(json.dumps(settings | options))
        source = Path(__file__).with_name("loopback.c")
        subprocess.run(["cc", "-shared", "-fPIC", source, "-o", folder / "loopback.so"], check=True)
        self.start()

    def start(self):
        log = self.folder / "log"
        with log.open("w") as output:
            command = ["/usr/sbin/Orthanc", self.folder / "orthanc.json"]
            environment = os.environ | {"LD_PRELOAD": str(self.folder / "loopback.so")}
            self._process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while "Orthanc has started" not in log.read_text():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(log.read_text())
            time.sleep(0.05)

    def stop(self):
        """As a power cut would."""
        self._process.kill()
        self._process.wait()

    @property
    def running(self):
        return self._process.poll() is None

    def ask(self, method, path, **options):
        answer = self.session.request(method, self.url + path, timeout=PATIENCE_SECONDS, **options)
        answer.raise_for_status()
        return answer

    def put(self, *datasets):
        """Returns Orthanc's IDs."""
        return [self.ask("POST", "/instances", data=as_bytes(d)).json()["ID"] for d in datasets]

    def push(self, *datasets):
        """To the receiver, by C-STORE."""
        self.ask("POST", "/modalities/radassist/store", json=self.put(*datasets))

    def reaches_receiver(self):
        return self.session.post(f"{self.url}/modalities/radassist/echo", json={}).ok

    def clear(self):
        for patient in self.ask("GET", "/patients").json():
            self.ask("DELETE", f"/patients/{patient}")

    def files(self, modality):
        """From the study A1, of which there must be only one."""
        query = {"Level": "Study", "Query": {"AccessionNumber": "A1"}}
        (study,) = self.ask("POST", "/tools/find", json=query).json()
        return [
            self.ask("GET", f"/instances/{instance}/file").content
            for series in self.ask("GET", f"/studies/{study}/series").json()
            if series["MainDicomTags"]["Modality"] == modality
            for instance in series["Instances"]
        ]

    def tables(self, protocol, **options):
        """The settings that reach it by "web", "get" or "move"."""
        options = {"name": "Main", "send": ["sr"], "timeout": PATIENCE_SECONDS} | options
        if protocol == "web":
            return {"dicomweb": [{"url": f"{self.url}/dicom-web", **options}]}
        address = {"host": HOST, "port": self.dicom_port, "ae_title": "ORTHANC"}
        tables = {"dicom": [address | {"retrieve": protocol} | options]}
        return tables | (self.receiver() if protocol == "move" else {})

    def receiver(self):
        callers = [{"ae_title": "ORTHANC", "host": HOST}]
        return {"receiver": {"host": HOST, "port": self.receiver_port, "callers": callers}}
