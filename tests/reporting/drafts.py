"""Drafts with chosen findings, worded by the real plan."""

import numpy as np

from radassist.drafting.draft import Draft, Finding, Heatmap, Sentence, Status, View
from radassist.language.plan import plan_report
from radassist.language.tags import TAGS, State
from radassist.language.wording import plain_sentence

PROBABILITIES = {"present": 0.83, "unsure": 0.31, "absent": 0.04, "unchecked": 0.1}


def spot(row, column):
    attention = np.zeros((18, 18))
    attention[row, column] = 1
    return Heatmap.of(0, attention)


def draft_with(**states):
    """Tags that are not named are absent."""
    findings = tuple(
        Finding(
            tag=tag,
            state=State(states.get(tag, "absent")),
            probability=PROBABILITIES[states.get(tag, "absent")],
            heatmap=spot(index, 4),
            peak=(0.25, index / 18),
        )
        for index, tag in enumerate(TAGS)
    )
    sentences = tuple(
        Sentence(
            text=plain_sentence(slot),
            slot=slot,
            heatmap=spot(index, 12),
            tag_attention={tag: 1 / len(slot.tags) for tag in slot.tags},
        )
        for index, slot in enumerate(plan_report(findings))
    )
    return Draft(
        status=Status.DRAFTED,
        model="test-1",
        views=(View.FRONTAL,),
        findings=findings,
        sentences=sentences,
    )
