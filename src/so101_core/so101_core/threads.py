"""Each of our processes is one core's work. Libraries' thread pools would only fight over cores."""

import os


def one_thread_each() -> dict[str, str]:
    """Variables to set before NumPy, OpenCV or OpenGL load. The user's own values win."""
    wanted = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1", "LP_NUM_THREADS": "0"}
    return {name: os.environ.get(name, value) for name, value in wanted.items()}
