"""The licences of what is really in the bundle. A missing one, or the GPL, stops the build."""

import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

HERE = Path(__file__).parent
QT = [HERE / "licences" / name for name in ("Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt")]
NOT_IN_THEIR_WHEELS = {
    "pyside6_essentials": QT,
    "shiboken6": QT[:1],
    "tokenizers": [HERE.parent / "LICENSE"],  # The Apache License 2.0.
}
# Its licence exempts the launcher and the start-up hooks, the only parts that go into a bundle.
GPL_WITH_EXCEPTION = {"pyinstaller", "pyinstaller_hooks_contrib"}
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|thirdpartynotices)(?!.*\.pyc?$)", re.I)
RULE = "=" * 100


def write_notices(sources: Iterable[str], path: Path) -> None:
    """`sources` are the files that the bundle is made from."""
    sections = [section(f"Python {sys.version.split()[0]}", [python_licence()])]
    for package in packages_of(sources):
        sections.append(section(f"{package.name} {package.version}", licence_files(package)))
    path.write_text("RadAssist includes the software below.\n\n" + "".join(sections), "utf-8")


def packages_of(sources: Iterable[str]) -> list[Distribution]:
    bundled = {Path(source).resolve() for source in sources}
    found = {
        key(package): package
        for package in distributions()
        if any(Path(str(file.locate())).resolve() in bundled for file in package.files or ())
    }
    return [package for name, package in sorted(found.items()) if name != "radassist"]


def licence_files(package: Distribution) -> list[Path]:
    if is_gpl(package) and key(package) not in GPL_WITH_EXCEPTION:
        raise SystemExit(f"{package.name} is under the GPL, and must not be bundled.")
    own = [Path(str(f.locate())) for f in package.files or () if LICENCE_FILE.match(f.name)]
    if files := own or NOT_IN_THEIR_WHEELS.get(key(package)):
        return files
    raise SystemExit(f"{package.name} has no licence file. Name one in installer/notices.py.")


def is_gpl(package: Distribution) -> bool:
    """With no other licence to choose."""
    metadata = package.metadata
    stated = metadata.get_all("License-Expression") or metadata.get_all("License") or [""]
    # Some packages put a whole text there.
    choices = stated[0].strip().partition("\n")[0].split(" OR ")
    listed = [c for c in metadata.get_all("Classifier", []) if c.startswith("License ::")]
    gpl = re.compile(r"\bA?GPL|GNU (Affero )?General Public", re.I)
    return any(all(map(gpl.search, options)) for options in (choices, listed) if options)


def python_licence() -> Path:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return next(path for folder in folders if (path := folder / "LICENSE.txt").exists())


def section(title: str, files: Iterable[Path]) -> str:
    texts = {file.read_text("utf-8", errors="replace").strip(): file.name for file in files}
    body = "".join(f"--- {name}\n\n{text}\n\n" for text, name in texts.items())
    return f"{RULE}\n{title}\n{RULE}\n\n{body}"


def key(package: Distribution) -> str:
    return package.name.lower().replace("-", "_")
