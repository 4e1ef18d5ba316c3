"""The addresses under which the page finds the datasets and the runs."""

import threading

from so101_web.downloads import Download, Query, Route, whole_number
from so101_web.library.folders import Folders


def library_routes(folders: Folders) -> dict[str, Route]:
    """Each imports its readers when it is first asked, which keeps an idle page small."""
    encoding = threading.Lock()  # One video at a time leaves the control loops their cores.

    def library(_query: Query) -> Download:
        from so101_web.library import episodes, runs

        return Download.json(
            {
                "datasets": [episodes.summary(*pair) for pair in folders.datasets().items()],
                "runs": [runs.summary(*pair) for pair in folders.runs().items()],
            }
        )

    def listing(query: Query) -> Download:
        from so101_web.library import episodes

        dataset = folders.dataset(query.get("dataset", ""))
        return Download.json(episodes.listing(dataset, whole_number(query, "first")))

    def episode(query: Query) -> Download:
        from so101_web.library import episodes

        dataset = folders.dataset(query.get("dataset", ""))
        return Download.json(episodes.details(dataset, whole_number(query, "index")))

    def video(query: Query) -> Download:
        from so101_web.library import episodes

        dataset, index = folders.dataset(query.get("dataset", "")), whole_number(query, "index")
        with encoding:
            return Download(episodes.video(dataset, index, query.get("camera", "")), "video/mp4")

    def run(query: Query) -> Download:
        from so101_web.library import runs

        return Download.json(runs.curves(folders.run(query.get("name", ""))))

    return {"library": library, "episodes": listing, "episode": episode, "video": video, "run": run}
