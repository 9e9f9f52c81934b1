# The PyInstaller bundle: the app with its model, and without torch. installer/build runs this.
import sys
from pathlib import Path, PurePath

from PyInstaller.utils.hooks import collect_data_files, copy_metadata
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

ROOT, WORK = Path(SPECPATH), Path(workpath)
sys.path.insert(0, SPECPATH)

from installer.contents import EXCLUDED_MODULES, codec_modules, is_wanted
from installer.notices import write_notices
from radassist import __version__
from radassist.imaging.sample import sample_radiograph

LARGEST_BYTES = 400_000_000
NOTICES = WORK / "THIRD-PARTY-LICENCES.txt"

analysis = Analysis(
    [ROOT / "radassist" / "__main__.py"],
    datas=[
        (ROOT / "models", "radassist/models"),
        (ROOT / "resources", "radassist/resources"),
        (ROOT / "LICENSE", "."),
        (sample_radiograph(), "data_store/data"),
        *copy_metadata("pydicom-data"),
        *collect_data_files("radassist", includes=["exchange/**/*.txt"]),
        *collect_data_files("highdicom"),
    ],
    hiddenimports=[*codec_modules(), "data_store"],  # pydicom loads the last by its metadata.
    excludes=EXCLUDED_MODULES,
)
if sys.platform == "linux":
    # The Debian package depends on them instead, so they get the system's security updates.
    analysis.exclude_system_libraries()
binaries = [entry for entry in analysis.binaries if is_wanted(PurePath(entry[0]))]
datas = [entry for entry in analysis.datas if is_wanted(PurePath(entry[0]))]
write_notices((entry[1] for entry in (*analysis.scripts, *analysis.pure, *binaries, *datas)), NOTICES)
datas.append((NOTICES.name, str(NOTICES), "DATA"))

icon = None
if sys.platform != "linux":  # PyInstaller converts a PNG to the system's own format.
    application, icon = QApplication([]), str(WORK / "icon.png")
    QIcon(str(ROOT / "resources" / "icon.svg")).pixmap(1024).save(icon)

code = PYZ(analysis.pure)
consoles = {"radassist": sys.platform != "darwin"}
if sys.platform == "win32":
    consoles["radassistw"] = False  # For the Start menu: it opens no console window.
programs = [
    EXE(code, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True)
    for name, console in consoles.items()
]
bundle = COLLECT(*programs, binaries, datas, name="radassist")

size = sum(path.lstat().st_size for path in Path(bundle.name).rglob("*"))
print(f"The bundle has {size / 1e6:.0f} MB.")
if size > LARGEST_BYTES:
    raise SystemExit(f"That is past the limit of {LARGEST_BYTES / 1e6:.0f} MB.")

if sys.platform == "darwin":
    dicom = {
        "CFBundleTypeName": "DICOM image",
        "CFBundleTypeRole": "Viewer",
        "CFBundleTypeExtensions": ["dcm", "dicom"],
        "LSHandlerRank": "Alternate",
    }
    BUNDLE(
        bundle,
        name="RadAssist.app",
        icon=icon,
        bundle_identifier="org.radassist.RadAssist",
        version=__version__,
        info_plist={"CFBundleDocumentTypes": [dicom]},
    )
