"""How the reader steers a draft: styles, severity, devices and completion."""

from dataclasses import replace

import pytest

from radassist.language.slots import Section, Severity, Style
from radassist.language.tags import Organ, Side, State
from radassist.language.wording import FIELD


@pytest.fixture
def study(study_of):
    return study_of(ViewPosition="PA")


@pytest.fixture
def holding(model, study):
    """The draft with every tag absent, but for the changes given."""

    def revise(style=None, **changes):
        draft = model.draft(study)
        absent = [replace(f, state=State.ABSENT, side=None, zone=None) for f in draft.findings]
        draft = model.revise(study, draft, absent)
        findings = [replace(f, **changes.get(f.tag, {})) for f in draft.findings]
        return model.revise(study, draft, findings, style=style)

    return revise


PRESENT = {"state": State.PRESENT}


def texts(draft, tag):
    return [sentence.text for sentence in draft.sentences if sentence.slot.tags == (tag,)]


def test_severity_is_worded_as_the_finding_is_spoken_of(holding):
    mild = PRESENT | {"severity": Severity.MILD}
    draft = holding(pleural_effusion=mild | {"side": Side.LEFT}, low_lung_volumes=mild)
    assert texts(draft, "pleural_effusion") == [
        "There is a small left pleural effusion.",
        "Small left pleural effusion.",
    ]
    assert texts(draft, "low_lung_volumes")[1] == "Mildly low lung volumes."


def test_a_device_that_the_reader_adds_opens_one_field(holding):
    found, impression = texts(holding(device=PRESENT), "device")
    assert FIELD.findall(found) == ["[type and position]"]
    assert not FIELD.search(impression)


def test_concise_is_shorter_and_has_no_verbs(holding):
    prose, concise = (
        " ".join(sentence.text for sentence in holding(style).sentences)
        for style in (Style.PROSE, Style.CONCISE)
    )
    assert len(concise) < len(prose)
    assert not {"is", "are"} & set(concise.split())


def test_structured_goes_by_organ_and_keeps_the_critical_first_in_the_impression(holding):
    draft = holding(Style.STRUCTURED, device=PRESENT, cardiomegaly=PRESENT, pneumothorax=PRESENT)
    slots = [sentence.slot for sentence in draft.sentences]
    organs = [slot.organ for slot in slots if slot.section is Section.FINDINGS]
    assert organs == sorted(organs, key=list(Organ).index)
    assert set(organs) == set(Organ)
    assert next(s.tags for s in slots if s.section is Section.IMPRESSION) == ("pneumothorax",)


@pytest.mark.parametrize(
    ("typed", "start"),
    [
        ("The lungs are c", "lear"),
        ("There is a small left pleural eff", "usion"),
        ("There is a right pn", "eumothorax"),
    ],
)
def test_completion_finishes_what_is_begun(model, study, holding, typed, start):
    assert model.complete(study, holding(), typed).startswith(start)


@pytest.mark.parametrize(
    "typed", ["T", "There is a ", "There is a le", "There is a left ", "Dr Sm"]
)
def test_completion_never_proposes_a_finding_that_nobody_holds(model, study, holding, typed):
    assert model.complete(study, holding(), typed) is None


def test_completion_follows_the_findings(model, study, holding):
    assert "enlarged" in model.complete(study, holding(cardiomegaly=PRESENT), "The heart is ")
    assert "enlarged" not in (model.complete(study, holding(), "The heart is ") or "")
    unsure = holding(pneumothorax={"state": State.UNSURE})
    assert model.complete(study, unsure, "There is no pn") is None
