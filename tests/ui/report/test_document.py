from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QTextDocument

from radassist.ui.report.document import load, rewrite, text_of

TEXTS = st.lists(
    st.sampled_from(
        ["No mass.", "🫁", " ", "\N{NO-BREAK SPACE}", "\n", "?", "e\u0301", "\t", "..."]
    )
).map("".join)


@given(TEXTS, TEXTS)
def test_a_rewrite_is_exact_and_one_undo_takes_it_back(qapp, old, new):
    document = QTextDocument()
    load(document, old)
    rewrite(document, new)
    assert text_of(document) == new
    document.undo()
    assert text_of(document) == old
