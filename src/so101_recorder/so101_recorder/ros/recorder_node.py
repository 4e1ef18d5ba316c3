"""The recorder node: the action record_episodes. Until its first goal it hears next to nothing."""

from typing import TYPE_CHECKING, Any

from so101_core.job import JobClock
from so101_core.operator import REQUEST_TOPIC, OperatorRequest
from so101_interfaces.action import RecordEpisodes
from so101_interfaces.msg import OwnerRequest
from so101_pick_place.ros.ports import uses_moveit
from so101_ros.alignment import AlignmentFeed
from so101_ros.jobs import JobServer
from so101_ros.runtime import So101Node, run_node

if TYPE_CHECKING:
    from so101_recorder.ros.ports import RecorderClients


class RecorderNode(So101Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("recorder", **options)
        self._moveit, self._alignment = uses_moveit(self), AlignmentFeed(self)
        self._recorder_clients: RecorderClients | None = None
        self._requests = self.create_publisher(OwnerRequest, REQUEST_TOPIC, 1)
        self._server = JobServer(self, RecordEpisodes, "record_episodes", self._record)

    def finish(self) -> None:
        self._server.finish()

    def _record(self, handle: Any, job: JobClock, result: Any) -> str:
        from so101_recorder.plan import Tally
        from so101_recorder.ros.messages import plan_from, tally_msg
        from so101_recorder.ros.ports import RecorderClients

        plan, tally = plan_from(handle.request), Tally()
        plan.needed_cameras(self.config)

        def say(text: str, request: bool = False) -> None:
            feedback = RecordEpisodes.Feedback(tally=tally_msg(tally), message=text)
            feedback.request = request
            handle.publish_feedback(feedback)

        def ask(request: OperatorRequest) -> None:
            self._requests.publish(OwnerRequest(kind=request.kind, text=request.text))
            say(request.text, request=True)

        clients = self._recorder_clients = self._recorder_clients or self.run(
            lambda: RecorderClients(self, self._moveit, self._alignment)
        )
        try:
            clients.record(job, plan, tally, ask, say)
        finally:
            result.tally = tally_msg(tally)
        return f"The dataset holds {tally.episodes} good episodes."


def main() -> None:
    run_node(RecorderNode)


if __name__ == "__main__":
    main()
