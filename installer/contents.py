"""Which parts of the large libraries go into the bundle."""

import re
from pathlib import Path, PurePath

from imagecodecs.imagecodecs import _ATTRIBUTES

ROOT = Path(__file__).parent.parent

EXCLUDED_MODULES = [
    # GPL.
    *("readline", "_gdbm", "_dbm", "libjpeg"),
    # Training, and what libraries import if it happens to be installed.
    *("torch", "transformers", "onnx", "onnxscript", "onnx_ir", "safetensors", "sacrebleu"),
    *("scipy", "sklearn", "matplotlib", "huggingface_hub", "tkinter", "setuptools", "_curses"),
    *("jpeg_ls", "_CharLS", "tqdm", "yaml", "PIL._avif", "PySide6.QtNetwork"),
]

# Lists of what may go in, since some of Qt is under the GPL alone. All of these are LGPL.
QT_LIBRARIES = {"Core", "DBus", "Gui", "PrintSupport", "Svg", "Widgets", "XcbQpa"}
QT_PLUGINS = re.compile(
    r"(lib)?(q(xcb|offscreen|windows|cocoa|svg|svgicon|jpeg|xdgdesktopportal)"
    r"|(cups|windows|cocoa)printersupport|(compose|ibus)platforminputcontextplugin)\.\w+"
)
QT_LIBRARY = re.compile(r"(?:lib)?Qt6?([A-Z]\w*)(\..*)?")


def is_wanted(path: PurePath) -> bool:
    """By a file's place in the bundle."""
    if "PySide6" in path.parts:
        if "plugins" in path.parts:
            return bool(QT_PLUGINS.fullmatch(path.name))
        if "translations" in path.parts or path.name == "opengl32sw.dll":
            return False
    libraries = filter(None, map(QT_LIBRARY.fullmatch, path.parts))
    return all(library[1] in QT_LIBRARIES for library in libraries)


def codec_modules() -> list[str]:
    """imagecodecs has some sixty codecs, and imports each by name when it is first used."""
    source = "".join(path.read_text("utf-8") for path in (ROOT / "radassist").rglob("*.py"))
    used = {_ATTRIBUTES[name] for name in re.findall(r"imagecodecs\.(\w+code)\b", source)}
    return [f"imagecodecs.{module}" for module in sorted({"_shared", "_shared_cython", *used})]
