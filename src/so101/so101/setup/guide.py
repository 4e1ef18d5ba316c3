"""The set-up from the outside: which arm it is for, and where its files go."""

from dataclasses import replace

from so101.setup.arms import find_arms
from so101.setup.choices import Choices
from so101.setup.folder import SetupFolder
from so101.setup.progress import Listener, SetupResult, Step
from so101.setup.steps import Steps
from so101.target import Target
from so101_core.operator import Operator
from so101_core.setups import remember_setup


def run_guide(
    target: Target, choices: Choices, operator: Operator | None, listener: Listener
) -> SetupResult:
    """Does each step that is left, and blocks until the last has ended or one has failed.

    With neither a port nor a twin, it looks for the arm. A twin without an `operator` brings its
    own. With one, the twin's owner does what that operator agrees to.

    Raises:
        So101Error: There is no arm, or the input is bad. Any later failure is in the result.
    """
    if target.sim:
        from so101.setup.rehearsal import rehearse

        return rehearse(target, choices, operator, listener)
    listener.on_step(Step("arm", "running"))
    follower, leader = find_arms(target, operator)
    target = replace(target, port=follower)
    with (
        SetupFolder.opened(choices.out, target) as folder,
        replace(target, config=folder.start).open() as session,
    ):
        folder.on_saved = lambda: remember_setup(follower, folder.config_path)
        if operator is not None:
            session.attend(operator)
        return Steps(session, folder, choices, listener, ("--port", str(follower)), leader).run()
