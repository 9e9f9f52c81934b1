"""A site's reports as the examples that the training stages take."""

from collections.abc import Mapping

from radassist.language.tags import TAGS, State
from radassist.learning.example import Example
from radassist.learning.finetuning.sight import Sighting


def example_of(sighting: Sighting, labels: Mapping[str, float]) -> Example:
    case = sighting.case
    present = {tag: said for tag, said in case.evidence.items() if said.state is State.PRESENT}
    sided = {tag: said.side for tag, said in present.items() if said.side and TAGS[tag].sided}
    return Example(
        collection="site",
        study=case.study,
        patient=case.patient,
        split="train",
        path=sighting.image.path,
        labels=dict(labels),
        boxes=tuple((tag, box) for tag, box in sighting.image.boxes.items() if tag in present),
        sides={} if sighting.mirrored else sided,
    )
