"""The page with the set-up alone, for an arm that cannot run a graph yet. It needs no ROS."""

from contextlib import suppress

from so101.setup.choices import Choices
from so101.setup.progress import SetupResult
from so101.target import Target
from so101.terminal import note
from so101_web.access import Access
from so101_web.arm_owner import ArmOwner
from so101_web.server import address_of, bind
from so101_web.setup.job import SetupJob
from so101_web.setup.sheet import sheet_routes
from so101_web.site import announce, site


def serve_setup(target: Target, choices: Choices, listen: str = "8101") -> SetupResult | None:
    """Serves until Ctrl-C, and runs the guide in this thread each time that the page asks.

    Returns the last run's result; None if none came to an end.
    """
    access, job = Access.at(listen), SetupJob(target, choices)
    owner = ArmOwner({"twin": target.sim, "needs_setup": True, "setup_only": True}, {"setup": job})
    with (
        bind(access) as listener,
        site(listener, access, owner, sheet_routes(), job.answer) as dispatcher,
        suppress(KeyboardInterrupt),
    ):
        announce(address_of(access, listener), access)
        note("Ctrl-C ends the page. What is set up by then is kept.")
        owner.run(lambda: None, lambda: None, dispatcher.end_jobs)
    return job.result
