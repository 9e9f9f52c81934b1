import numpy as np
import pytest

from radassist.drafting.decoding import END, MAX_TOKENS, beam_search


def markov(*tables):
    """A drafter whose state picks a table of next-token probabilities."""
    logits = np.log(np.array(tables) + 1e-9)

    def step(state, tokens):
        return logits[state[:, 0], tokens], state, np.eye(3)[tokens]

    return step


GREEDY_TRAP = [[0, 0.6, 0.4], [0.36, 0.32, 0.32], [1, 0, 0]]
ONE_THEN_TWO = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]


def test_beams_find_what_greedy_decoding_misses():
    state = np.array([[0]])
    assert beam_search(markov(GREEDY_TRAP), state, beams=1)[0][0].tokens == [1]
    best = beam_search(markov(GREEDY_TRAP), state, beams=3)[0][0]
    assert best.tokens == [2]
    assert best.score == pytest.approx(np.log(0.4) / 2)


def test_slots_searched_together_keep_their_own_state_and_attention():
    first, second = beam_search(markov(ONE_THEN_TWO, GREEDY_TRAP), np.array([[0], [1]]), beams=2)
    assert (first[0].tokens, second[0].tokens) == ([1, 2], [2])
    assert first[0].attention == pytest.approx([1 / 3] * 3)
    assert second[0].attention == pytest.approx([0.5, 0, 0.5])


def test_a_drafter_that_never_ends_is_cut_off():
    (found,) = beam_search(markov([[0, 0.5, 0.5]] * 3), np.array([[0]]), beams=2)
    assert [len(hypothesis.tokens) for hypothesis in found] == [MAX_TOKENS - 1] * 2
    assert END not in found[0].tokens
