import subprocess
import sys
from pathlib import Path

import pytest

GROUP = Path("/proc/self/autogroup")
CHILD = """
import os, threading
from so101_core.processor import give_way

thread = threading.Thread(target=threading.Event().wait, daemon=True)
thread.start()
give_way()
print(os.nice(0), os.getpriority(os.PRIO_PROCESS, thread.native_id))
print(open("/proc/self/autogroup").read().split()[-1])
"""


@pytest.mark.skipif(not GROUP.exists() or not GROUP.read_text(), reason="needs Linux's autogroups")
@pytest.mark.parametrize("own_session", [True, False])
def test_all_threads_give_way_and_a_session_only_with_its_leader(own_session):
    before = GROUP.read_text()
    printed = subprocess.check_output(
        [sys.executable, "-c", CHILD], text=True, start_new_session=own_session
    )
    *threads, session = map(int, printed.split())
    assert min(threads) >= 8
    assert session == (8 if own_session else int(before.split()[-1]))
    assert GROUP.read_text() == before
