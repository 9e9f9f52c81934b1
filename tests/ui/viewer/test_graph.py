import threading
from itertools import product

import pytest

from radassist.drafting.drafter import drafter_names
from radassist.imaging.sample import sample_radiograph
from radassist.language.tags import TAGS
from radassist.locations import shipped
from radassist.records.settings import Settings, save_settings
from radassist.records.store import Records
from radassist.ui.viewer.arcs import STATE
from radassist.workflow import graph
from tests.reporting.drafts import draft_with
from tests.ui.driving import PATIENCE_MS, click_row, press, wait_for_worklist
from tests.ui.viewer.viewing import painted

EVEN = dict.fromkeys(product(TAGS, TAGS), 0.01)
DRAFT = draft_with(cardiomegaly="present", pleural_effusion="unsure", fracture="unchecked")


def settled(qtbot, window):
    panel = window.viewer.graph
    qtbot.waitUntil(lambda: panel.note.text() != graph.WORKING, timeout=PATIENCE_MS)
    return panel


def choose(**settings):
    Records().close()
    save_settings(Settings(**settings))


@pytest.mark.parametrize("drafter", drafter_names(shipped("models")))
def test_each_shipped_drafter_runs_in_the_app_and_kerp_has_a_graph(qtbot, start, drafter):
    choose(drafter=drafter)
    window = start(sample_radiograph())
    assert window.workstation.services.model.drafter.folder.name == drafter
    assert all(p.untouched for p in window.workstation.reading.passages)
    assert window.workstation.reading.passages
    press(qtbot, window, "F4")
    panel = settled(qtbot, window)
    assert panel.isVisible()
    assert panel.diagram.isVisible() == (drafter == "kerp")
    assert ("Only the KERP drafter" in panel.note.text()) == (drafter != "kerp")


def test_a_node_shows_its_state_its_links_and_its_heatmap(
    qtbot, start, drafted, model, monkeypatch
):
    strong = {("cardiomegaly", tag): 0.3 for tag in ("cardiomegaly", "fracture", "scarring")}
    monkeypatch.setattr(model, "links", lambda study, draft: EVEN | strong)
    window = start(drafted(DRAFT))
    press(qtbot, window, "F4")
    panel = settled(qtbot, window)
    diagram, rows = panel.diagram, panel.diagram.rows
    assert rows.keys() == TAGS.keys()
    said = [rows[tag].text(STATE) for tag in ("cardiomegaly", "pleural_effusion", "fracture")]
    assert said == ["present 83%", "unsure 31%", "not checked"]
    assert panel.graph.links[0] == graph.Link("cardiomegaly", "scarring", 0.3)

    def arcs():
        row = diagram.visualItemRect(rows["atelectasis"]).center().y()
        return painted(diagram.viewport())[row, :55].max()

    before = arcs()
    click_row(qtbot, diagram, rows["cardiomegaly"])
    assert arcs() > before
    assert window.viewer.views[0].heatmap == DRAFT.findings[0].heatmap
    assert panel.note.text().startswith("Attends most to: scarring or fibrosis 30%,")
    click_row(qtbot, diagram, rows["fracture"])
    assert (window.viewer.views[0].heatmap, diagram.chosen_links) == (None, [])
    press(qtbot, window, "Esc")
    assert diagram.chosen is None


def test_the_graph_is_hidden_with_the_draft(qtbot, start, drafted, model, monkeypatch):
    unlinked = draft_with(**dict.fromkeys(TAGS, "unchecked") | {"hernia": "present"})
    monkeypatch.setattr(model, "links", lambda study, draft: EVEN)
    choose(hide_draft=True)
    window = start(drafted(unlinked))
    press(qtbot, window, "F4")
    panel = settled(qtbot, window)
    assert (panel.note.text(), panel.diagram.rows) == (graph.HIDDEN, {})
    press(qtbot, window, "Ctrl+R")
    assert settled(qtbot, window).diagram.isVisible()


def test_a_slow_graph_never_lands_on_the_next_study(qtbot, start, drafted, model, monkeypatch):
    asked, release = threading.Event(), threading.Event()

    def links(study, draft):
        asked.set()
        release.wait(PATIENCE_MS / 1000)
        return EVEN | {("hernia", "device" if study.accession == "A1" else "scoliosis"): 0.5}

    monkeypatch.setattr(model, "links", links)
    window = start(drafted(DRAFT, "A1"), drafted(DRAFT, "A2"))
    wait_for_worklist(qtbot, window)
    seen, shown = set(), window.viewer.graph.graph
    shown.changed.connect(lambda: seen.update(link.target for link in shown.links[:1]))
    press(qtbot, window, "F4")
    qtbot.waitUntil(asked.is_set, timeout=PATIENCE_MS)
    press(qtbot, window, "Ctrl+J")
    release.set()
    settled(qtbot, window)
    assert seen == {"scoliosis"}
