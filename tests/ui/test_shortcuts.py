from collections import Counter

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLabel

from docs.shortcuts import PAGE, page
from radassist.ui.shortcuts import FOCUSED, ShortcutSheet, shortcuts_of
from tests.reporting.drafts import draft_with
from tests.ui.driving import press


def test_the_sheet_lists_every_key(qtbot, start):
    window = start(wait=False)
    press(qtbot, window, "F1")
    sheet = window.findChild(ShortcutSheet)
    shown = {label.text() for label in sheet.findChildren(QLabel)}
    assert sheet.isVisible()
    assert {"Ctrl+Enter", "Ctrl+E", "Ctrl+P"} <= shown
    assert {shortcut.does for shortcut in shortcuts_of(window)} <= shown


def test_the_docs_list_the_same_keys(start):
    assert PAGE.read_text(encoding="utf-8") == page(start(wait=False)), "python docs/shortcuts.py"


def test_the_panes_plain_keys_do_nothing_while_the_menus_have_the_focus(qtbot, start, drafted):
    window = start(drafted(draft_with()))
    fired = []
    for action in window.findChildren(QAction):
        action.triggered.connect(lambda *_, action=action: fired.append(action.text()))
    window.menuBar().setFocus()
    for key in ("I", "Shift+Left", "N"):
        press(qtbot, window, key)
    assert fired == []


def test_no_key_has_two_meanings(start):
    """Qt gives an ambiguous key to neither."""
    window = start(wait=False)
    menus = [QKeySequence.mnemonic(menu.text()).toString() for menu in window.menuBar().actions()]
    for pane in FOCUSED:
        live = [s for s in shortcuts_of(window) if s.everywhere or s.menu == pane]
        keys = Counter([*menus, *(key for shortcut in live for key in shortcut.keys)])
        assert [key for key, count in keys.items() if count > 1] == []
