"""The act node: the action run_policy. Until its first goal it loads and hears next to nothing."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from so101_core.errors import BadInputError
from so101_core.job import JobClock
from so101_interfaces.action import RunPolicy
from so101_ros.alignment import AlignmentFeed
from so101_ros.jobs import JobServer
from so101_ros.runtime import So101Node, run_node

if TYPE_CHECKING:
    from so101_act.ros.ports import PolicyClients


class ActNode(So101Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("act", **options)
        self._checkpoint = self.setting("checkpoint", "")
        self._compressed = self.setting("compressed", False)
        self._alignment = AlignmentFeed(self)
        self._graph: PolicyClients | None = None
        self._server = JobServer(self, RunPolicy, "run_policy", self._run, verdict="unjudged")

    def finish(self) -> None:
        self._server.finish()

    def _run(self, handle: Any, job: JobClock, result: Any) -> str:
        from so101_act.backends.registry import load_policy
        from so101_act.rollout.cameras import match_cameras
        from so101_act.rollout.judging import CameraJudge, beyond_judging, tasks_of
        from so101_act.rollout.runner import Runner
        from so101_act.ros.messages import fill_result, request_from
        from so101_act.ros.ports import PolicyClients

        def say(text: str) -> None:
            self.get_logger().info(text)
            handle.publish_feedback(RunPolicy.Feedback(message=text))

        request = request_from(handle.request)
        if request.checkpoint is None and self._checkpoint:
            request = replace(request, checkpoint=Path(self._checkpoint).expanduser())
        loaded, config = load_policy(request), self.config
        match_cameras(loaded, request, config)
        clients = self._graph = self._graph or self.run(
            lambda: PolicyClients(self, self._alignment, self._compressed)
        )
        try:
            with ExitStack() as afterwards, clients.ports(job) as ports:
                runner = Runner(loaded, request, ports, say)
                afterwards.callback(runner.save)
                tasks, look = tasks_of(request, loaded), partial(clients.look, job)
                camera = CameraJudge(look, config.pick.tolerance, tasks, config.cameras.fixed_name)
                try:
                    ending = runner.run()
                finally:
                    fill_result(result, runner.trace)
                excused = beyond_judging(tasks, runner.gentle)
                judged = excused or camera.judge(runner.trace)
                runner.outcome = judged.verdict
                result.verdict, result.cube_to_plate = judged.verdict, excused is None
                return judged.conclude(ending)
        except OSError as error:
            if request.out is None:
                raise
            raise BadInputError(
                f"{request.out}: {error.strerror}.", "Name another folder."
            ) from None


def main() -> None:
    run_node(ActNode)


if __name__ == "__main__":
    main()
