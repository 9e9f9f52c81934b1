from dataclasses import replace
from itertools import product

import pytest

from radassist.language.check import fits
from radassist.language.lexicon import ACUTE_TAGS
from radassist.language.phrases import statements
from radassist.language.plan import finding_slot
from radassist.language.slots import Assessment, Role, Section, Slot, Topic, Zone
from radassist.language.tags import TAGS, Side, State


def finding(tag, side=None, zone=None, section=Section.FINDINGS):
    return finding_slot(Assessment(tag=tag, state=State.PRESENT, side=side, zone=zone), section)


def denial(topic, *tags):
    return Slot(section=Section.FINDINGS, role=Role.DENY, topic=topic, tags=tags)


EFFUSION = finding("pleural_effusion", Side.LEFT)
OPACITY = finding("lung_opacity", Side.RIGHT, Zone.LOWER)
HEART = denial(Topic.HEART, "cardiomegaly")
PLEURA = denial(Topic.NEGATIVES, "pleural_effusion", "pneumothorax")
SUMMARY = replace(denial(Topic.SUMMARY, *ACUTE_TAGS), section=Section.IMPRESSION)


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("A left-sided pleural effusion is seen.", EFFUSION),
        ("THERE IS A RIGHT BASILAR OPACITY.", OPACITY),
        ("The heart is normal in size.", HEART),
        ("Cardiac size normal.", HEART),
        ("No pneumothorax or effusion is demonstrated.", PLEURA),
        ("No acute cardiopulmonary process.", SUMMARY),
    ],
)
def test_admits_natural_wordings(text, slot):
    assert fits(text, slot)


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("There is a right pleural effusion.", EFFUSION),
        ("There is a pleural effusion.", EFFUSION),
        ("There is no left pleural effusion.", EFFUSION),
        ("There is a small left pleural effusion.", EFFUSION),
        ("A left pleural effusion is again seen.", EFFUSION),
        ("There is a left left pleural effusion.", EFFUSION),
        ("There is a left pleural effusion and.", EFFUSION),
        ("There is a left pleural effusion?", EFFUSION),
        ("Left pleural effusion.", EFFUSION),
        ("There is a left pleural effusion.", replace(EFFUSION, role=Role.CONFIRM)),
        ("There is a left pleural effusion.", replace(EFFUSION, side=None)),
        ("There is right basilar consolidation.", OPACITY),
        ("There is an opacity in the right lower lobe.", OPACITY),
        ("The aorta is tortuous.", finding("aortic_disease")),
        ("There is a rib fracture.", finding("fracture")),
        ("The heart size normal.", HEART),
        ("The heart and mediastinum are normal.", HEART),
        ("The heart size is normal.", replace(HEART, anteroposterior=True)),
        ("No pneumothorax.", PLEURA),
        ("No pneumothorax or pneumothorax.", PLEURA),
        ("No edema, effusion or pneumothorax.", PLEURA),
        ("No large effusion or pneumothorax.", PLEURA),
        ("There is no effusions or pneumothorax.", PLEURA),
        ("Normal chest.", SUMMARY),
        ("", HEART),
    ],
)
def test_refuses(text, slot):
    assert not fits(text, slot)


def test_the_labeller_reads_back_every_permitted_statement():
    slots = {finding(*x) for x in product(TAGS, [None, *Side], [None, *Zone], Section)}
    assert [text for slot in slots for text in statements(slot) if not fits(f"{text}.", slot)] == []
