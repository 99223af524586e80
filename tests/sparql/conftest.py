import select
import socket
import time

import pytest


@pytest.fixture
def listener():
    """A port of our own that nothing should connect to: `.url`, and `.was_called()`."""

    class Listener:
        def __init__(self, bound):
            self.url = f"http://127.0.0.1:{bound.getsockname()[1]}/"
            self.was_called = lambda: bool(select.select([bound], [], [], 0)[0])

    with socket.create_server(("127.0.0.1", 0)) as bound:
        yield Listener(bound)


@pytest.fixture(scope="session")
def runaway():
    """Runs for years in little memory."""
    return "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


@pytest.fixture(scope="session")
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return found

    return wait


@pytest.fixture(scope="session")
def busy_child(eventually):
    """Waits until a child of this process is at work on a query, and returns it."""

    def find(parent):
        def work():
            return {child: child.cpu_times().user for child in parent.children()}

        before = work()
        return eventually(lambda: next((c for c, t in work().items() if t > before.get(c, 0) + 0.3), None))

    return find
