"""The reader's measurements and boxes, on their way into the report."""

from radassist.drafting.gate import header_says_anteroposterior
from radassist.errors import RadAssistError
from radassist.language.tags import TAGS
from radassist.reporting.report import Heading
from radassist.ui.patient import day
from radassist.ui.viewer.image_view import ImageView
from radassist.ui.viewer.marks import Box
from radassist.workflow.measuring import Measurement, Ruler
from radassist.workflow.priors import Prior
from radassist.workflow.reading import Reading


def box_on(reading: Reading, image: int) -> Box | None:
    """Of the finding being inspected: the reader's box, or else the model's."""
    tag = reading.inspector.current.subject
    if tag is None:
        return None
    if drawn := reading.boxes.get(tag):
        return Box(TAGS[tag].label, drawn.box) if drawn.image == image else None
    found = next((f for f in reading.findings if f.tag == tag and f.heatmap.image == image), None)
    return Box(TAGS[tag].label, found.box, by_reader=False) if found and found.box else None


def keep_box(reading: Reading, view: ImageView) -> None:
    """One with no area is a slip of the mouse, and changes nothing."""
    tag, box = reading.inspector.current.subject, view.box
    if tag and box and box.place[2] and box.place[3]:
        reading.set_box(tag, view.index, box.place)


def why_no_box(reading: Reading) -> str:
    if reading.signed:
        return "A signed report's boxes cannot change."
    return (
        ""
        if reading.inspector.current.subject
        else "First select a finding, or go to its sentence."
    )


def chosen_measurement(view: ImageView | None) -> Measurement | None:
    return next(iter(view.scene.measurements[-1:]), None) if view and view.scene else None


def drop_unfinished(views: list[ImageView]) -> None:
    for view in views:
        if view.scene:
            view.scene.measurements[:] = [m for m in view.scene.measurements if m.label]
            view.update()


def insert_measurement(reading: Reading, view: ImageView | None, prior: Prior | None) -> None:
    """A length goes in at the cursor, and a ratio as a sentence of the findings."""
    measurement = chosen_measurement(view)
    if not (view and measurement and measurement.label):
        raise RadAssistError("There is no measurement on this image.")
    source = prior if prior and view.lettering.prior else reading
    when = day(source.study.study_date) if source is prior else ""
    if isinstance(measurement, Ruler):
        reading.insert_text(f"{measurement.label} on {when}" if when else measurement.label)
        return
    stated = header_says_anteroposterior(source.study, source.study.images[view.index])
    seen = bool(source.draft and source.draft.anteroposterior)
    sentence = measurement.sentence(anteroposterior=seen if stated is None else stated, when=when)
    reading.insert_text(sentence, Heading.FINDINGS)
