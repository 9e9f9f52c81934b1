from concurrent.futures import ThreadPoolExecutor

from radassist.workflow.jobs import Jobs


def finished(work):
    """The job has run, and what it posted has not been called yet."""
    posted, outcomes = [], []
    jobs = Jobs(posted.append)
    with ThreadPoolExecutor(1) as workers:
        jobs.start(workers, work, outcomes.append, outcomes.append)
    (deliver,) = posted
    return jobs, deliver, outcomes


def test_a_result_arrives_only_through_the_owners_thread():
    _, deliver, outcomes = finished(lambda: 7)
    assert outcomes == []
    deliver()
    assert outcomes == [7]


def test_a_result_already_on_its_way_is_dropped_by_cancelling():
    jobs, deliver, outcomes = finished(lambda: 7)
    jobs.cancel()
    deliver()
    assert outcomes == []


def test_an_unexpected_failure_reaches_the_screen_but_its_words_stay_out_of_the_log(caplog):
    name = "Doe^Jane"
    _, deliver, outcomes = finished(lambda: int(name))
    deliver()
    assert name in outcomes[0]
    assert "ValueError" in caplog.text
    assert name not in caplog.text
