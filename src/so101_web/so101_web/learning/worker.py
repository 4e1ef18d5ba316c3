"""The process in which the page's `learn` runs.

It reads its order from standard input, and is interrupted when that closes, so it cannot outlive
the page. Its notes go to standard error, and its result to the descriptor in its argument.
"""

import json
import math
import os
import pickle
import signal
import sys
import threading

from so101_core.errors import Code, So101Error

_GOOD_ENOUGH = 0.95  # share of unaided trials that ends a run; the command line's default


def _interrupt_at_the_end_of_input() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGINT)


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    descriptor = int(sys.argv[1])
    try:
        target, recipe, out = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_interrupt_at_the_end_of_input, daemon=True).start()
        from so101.learning.loop import learn

        last = learn(target, recipe, out, _GOOD_ENOUGH, math.inf).rounds[-1]
        code = Code.SUCCESS
        message = f"The policy did {last.unaided} of its last {last.trials} trials unaided."
    except KeyboardInterrupt:
        return
    except So101Error as error:
        code, message = error.code, str(error)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.write(descriptor, json.dumps({"code": code.label, "message": message[:4000]}).encode())


if __name__ == "__main__":
    main()
