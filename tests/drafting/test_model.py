import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radassist.drafting.draft import Correction, Status, View
from radassist.drafting.drafter import drafter_names
from radassist.drafting.model import Model
from radassist.errors import RadAssistError
from radassist.language.check import fits
from radassist.language.slots import Role, Section, Severity, Style, Zone
from radassist.language.tags import TAGS, Side, State
from radassist.locations import shipped
from tests.dicom_files import chest


def with_states(draft, **states):
    return [replace(f, state=states.get(f.tag, f.state)) for f in draft.findings]


@pytest.fixture(scope="module", params=drafter_names(shipped("models")))
def drafted(request, study_of):
    """With each drafter that ships."""
    model, study = Model(drafter=request.param), study_of()
    return model, study, model.draft(study)


def test_a_chest_is_drafted_the_same_every_time(drafted):
    model, study, draft = drafted
    assert (draft.status, draft.views) == (Status.DRAFTED, (View.FRONTAL,))
    assert [finding.tag for finding in draft.findings] == list(TAGS)
    assert draft == model.draft(study)
    for sentence in draft.sentences:
        assert sentence.heatmap.grid.sum() == pytest.approx(1, abs=0.01)
        assert sum(sentence.tag_attention.values()) == pytest.approx(1, abs=0.01)


ASSESSMENTS = st.lists(
    st.tuples(
        st.sampled_from([State.ABSENT] * 4 + list(State)),
        st.none() | st.sampled_from(Side),
        st.none() | st.sampled_from(Zone),
        st.none() | st.sampled_from(Severity),
    ),
    min_size=len(TAGS),
    max_size=len(TAGS),
)


@settings(max_examples=25)
@given(ASSESSMENTS, st.sampled_from(Style), st.booleans())
def test_the_text_says_what_the_findings_say(drafted, assessments, style, anteroposterior):
    model, study, draft = drafted
    draft = replace(draft, anteroposterior=anteroposterior)
    findings = [
        replace(finding, state=state, side=side, zone=side and zone, severity=severity)
        for finding, (state, side, zone, severity) in zip(draft.findings, assessments, strict=True)
    ]
    sentences = model.revise(study, draft, findings, style=style).sentences

    def said(role, section):
        slots = [sentence.slot for sentence in sentences]
        return {tag for s in slots if (s.role, s.section) == (role, section) for tag in s.tags}

    def held(state):
        return {finding.tag for finding in findings if finding.state is state}

    for section in Section:
        assert said(Role.ASSERT, section) == held(State.PRESENT)
        assert said(Role.DENY, section) <= held(State.ABSENT)
    assert said(Role.CONFIRM, Section.FINDINGS) == {
        t for t in held(State.UNSURE) if TAGS[t].critical
    }
    assert all(fits(sentence.text, sentence.slot) for sentence in sentences)
    assert len({sentence.text for sentence in sentences}) == len(sentences)


def test_a_changed_finding_rewrites_only_its_own_sentences(drafted):
    model, study, draft = drafted
    draft = model.revise(
        study, draft, with_states(draft, device=State.PRESENT, hernia=State.ABSENT)
    )
    revised = model.revise(
        study, draft, with_states(draft, device=State.ABSENT, hernia=State.PRESENT)
    )

    def others(sentences):
        return [s for s in sentences if s.slot.tags and not {"device", "hernia"} & {*s.slot.tags}]

    assert others(revised.sentences) == others(draft.sentences)
    assert [s.slot.section for s in revised.sentences if s.slot.tags == ("hernia",)] == list(
        Section
    )
    assert not [s for s in revised.sentences if s.slot.tags == ("device",)]


def test_each_finding_comes_from_the_image_that_raises_it_most(model, study_of):
    first, second = chest(), np.ascontiguousarray(chest()[20:-20, 10:])
    alone = [model.draft(study_of(pixels)).findings for pixels in (first, second)]
    together = model.draft(study_of(first, second)).findings
    for finding, *each in zip(together, *alone, strict=True):
        assert finding.probability == max(one.probability for one in each)


@pytest.mark.parametrize(
    ("change", "correction", "reason"),
    [
        (np.rot90, Correction(quarter_turns=1), "on its side"),
        (lambda pixels: np.rot90(pixels, 2), Correction(quarter_turns=2), "upside down"),
        (np.invert, Correction(inverted=True), "negative"),
    ],
)
def test_a_chest_shown_wrongly_is_declined_until_corrected(
    model, study_of, change, correction, reason
):
    study, upright = study_of(change(chest())), model.draft(study_of())
    declined = model.draft(study)
    assert (declined.status, declined.sentences) == (Status.DECLINED, ())
    assert reason in declined.reason
    corrected = model.draft(study, corrections={0: correction})
    assert corrected.status is Status.DRAFTED
    for finding, expected in zip(corrected.findings, upright.findings, strict=True):
        assert finding.probability == pytest.approx(expected.probability, abs=0.05)
        overlap = np.minimum(finding.heatmap.grid, correction.to_stored(expected.heatmap.grid))
        assert overlap.sum() > 0.8


@pytest.mark.parametrize(
    ("attributes", "reason"),
    [
        ({"PatientAge": "015Y"}, "under 16"),
        ({"Modality": "CT"}, "modality is CT"),
        ({"PatientSpeciesDescription": "Canine"}, "animal"),
        ({"PresentationIntentType": "FOR PROCESSING"}, "raw detector data"),
    ],
)
def test_the_header_can_rule_a_study_out(model, study_of, attributes, reason):
    study = study_of(**attributes)
    declined, forced = model.draft(study), model.draft(study, force=True)
    assert declined.status is Status.DECLINED
    assert reason in declined.reason
    assert (forced.status, forced.forced, forced.reason) == (Status.DRAFTED, True, declined.reason)


@pytest.mark.parametrize("attributes", [{"BodyPartExamined": "RIBCAGE"}, {"PatientAge": None}])
def test_an_odd_header_does_not_decline_a_chest(model, study_of, attributes):
    assert model.draft(study_of(**attributes)).status is Status.DRAFTED


def test_blank_and_noise_are_declined(model, study_of):
    noise = np.random.default_rng(0).integers(0, 256, (300, 300), dtype=np.uint8)
    for pixels in (noise, np.full_like(noise, 90)):
        assert model.draft(study_of(pixels)).status is Status.DECLINED


@pytest.mark.parametrize(
    ("pixels", "attributes"), [(np.fliplr, {}), (np.asarray, {"PatientOrientation": ["R", "F"]})]
)
def test_a_mirrored_image_names_no_side(model, study_of, pixels, attributes):
    draft = model.draft(study_of(pixels(chest()), **attributes))
    assert "side marker" in draft.notices[0]
    assert not [finding for finding in draft.findings if finding.side]


def test_heart_size_is_qualified_on_an_ap_film(model, study_of):
    study = study_of(ViewPosition="AP")
    draft = model.draft(study)
    revised = model.revise(study, draft, with_states(draft, cardiomegaly=State.PRESENT))
    texts = [s.text for s in revised.sentences if s.slot.tags == ("cardiomegaly",)]
    assert len(texts) == 2
    assert all("AP" in text for text in texts)


def test_a_frontal_labelled_lateral_is_still_scored(model, study_of):
    study = study_of(chest(), np.ascontiguousarray(chest()[20:-20, 10:]))
    second = replace(study.images[1], view_position="LL")
    draft = model.draft(replace(study, images=(study.images[0], second)))
    assert draft.views == (View.FRONTAL, View.FRONTAL)


def test_a_plain_lateral_is_encoded_only_for_want_of_a_frontal(model, study_of):
    weights = np.frombuffer(model.manifest.gate.lateral_weights, "<f4")[1:].reshape(16, 16)
    lateral = np.kron(np.where(weights > 0, 255, 0), np.ones((20, 20))).astype(np.uint8)
    beside, alone = study_of(lateral, chest()), study_of(lateral)
    assert [percept.image for percept in model.perceive(beside, {})[0]] == [1]
    assert model.draft(beside).views == (View.LATERAL, View.FRONTAL)
    assert [percept.image for percept in model.perceive(alone, {})[0]] == [0]


def test_a_file_that_has_gone_is_named(model, study_of):
    study = study_of()
    Path(study.images[0].path).unlink()
    draft = model.draft(study)
    assert draft.status is Status.UNREADABLE
    assert "0.dcm" in draft.reason


def test_a_head_of_another_encoder_is_refused(model, tmp_path):
    folder = shutil.copytree(model.folder, tmp_path / "model")
    head = onnx.load(folder / "tags.onnx")
    onnx.helper.set_model_props(head, {"encoder_sha256": "0" * 64})
    onnx.save(head, folder / "tags.onnx")
    with pytest.raises(RadAssistError, match=r"tags\.onnx was trained on another encoder"):
        Model(folder)


def test_an_unknown_drafter_is_refused_with_the_choices(model):
    with pytest.raises(RadAssistError, match=r"no drafter \.\./x\. It has: coattention"):
        model.load_drafter("../x")


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(RadAssistError, match="newer release"):
        Model(tmp_path)
