"""What the left button can be set to do."""

from enum import Enum


class Tool(Enum):
    """Each with what the reader is told while it is in hand."""

    WINDOW = ""
    RULER = "Drag from one end to the other."
    RATIO = "Drag across the heart, then across the inner margins of the ribs."
    BOX = "Drag to draw the box. Drag inside it to move it, or a corner to resize it."
