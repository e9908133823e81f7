"""Making several rolls of a project at once. Each is checked, paid for and logged by itself."""

from collections.abc import Callable

from gearwright.campaign.bills import Shortfall
from gearwright.campaign.paying import UnseenShortfall
from gearwright.campaign.reports import Entry
from gearwright.campaign.series import ALL_MADE, Series, Stop, stop_after
from gearwright.commands.authority import Proposable, barred_unseen, needs_of
from gearwright.commands.call import Call
from gearwright.core import limits
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.record import PROJECT
from gearwright.core.wording import counted
from gearwright.dice.sources import DiceSource, DiceWanted, Generated, Shared, Typed


def roll_series(
    call: Call,
    command: Proposable,
    roll: Callable[[DiceSource, bool], Entry],
    *,
    project: str,
    times: int,
    source: DiceSource,
    ask: bool,
) -> Series:
    """`roll(dice, first)` makes one roll. A refusal of any but the first only stops the series."""
    faces = Shared(source) if isinstance(source, Typed) else None
    with call.recorder.together():
        rolls = [roll(faces or _generator(source, 0), True)]
        while not (stop := stop_after(rolls[-1]) or (ALL_MADE if len(rolls) == times else None)):
            try:
                with call.recorder.transaction():
                    if stop := _waits(call, command, project):
                        break
                    rolls.append(roll(faces or _generator(source, len(rolls)), False))
            except (BadInput, NotAllowed) as refusal:
                if not (call.is_game_master or call.approved) and barred_unseen(call, command):
                    stop = _needs_a_yes("the game master")
                else:
                    stop = _refused(call, refusal, faces, ask=ask)
                break
    return Series.summing_up(rolls, _with_spare_faces(call, stop, faces))


def _generator(source: DiceSource, made: int) -> DiceSource:
    """Each roll has a seed of its own, so that it can be made again alone."""
    return Generated(None if source.seed is None else (source.seed + made) % (limits.SEED + 1))


def _waits(call: Call, command: Proposable, project: str) -> Stop | None:
    """Whether someone has a say before the next roll."""
    if choice := call.view.thing(project, PROJECT).record.open_choice():
        return Stop("choice", f"Stopped at a choice. {choice}")
    # The game master approves all of a request's rolls, but players consent only for themselves.
    if call.is_game_master or call.approved:
        return None
    request = call.recorder.players.get(call.request.id) if call.request else None
    who = needs_of(call, command).waits_for(
        trusted=call.actor.trusted, agreed=request.record.agreed if request else ()
    )
    return _needs_a_yes(who) if who else None


def _needs_a_yes(who: str) -> Stop:
    return Stop("choice", f"Stopped, as the next roll needs a yes from {who}.")


def _refused(
    call: Call, refusal: BadInput | NotAllowed, faces: Shared | None, *, ask: bool
) -> Stop:
    about_dice = refusal.problems[0].field == "dice"
    none_left = isinstance(refusal, DiceWanted) and faces is not None and not faces.left
    # A player's rolls always stand: a refusal now would tell them, unlogged, how those went.
    if about_dice and call.is_game_master and (ask or not none_left):
        raise refusal
    if none_left:
        return Stop("dice", "Stopped, as the faces that were typed have run out.")
    if isinstance(refusal, UnseenShortfall):
        return _needs_a_yes("the game master")
    said = " ".join(problem.worded({}) for problem in refusal.problems)
    if isinstance(refusal, Shortfall):
        return Stop("stock", f"Stopped for want of stock. {said}", secret=True)
    return Stop("dice" if about_dice else "refused", f"Stopped. {said}", secret=True)


def _with_spare_faces(call: Call, stop: Stop, faces: Shared | None) -> Stop:
    if faces is None or not faces.left:
        return stop
    spare = counted(faces.left, "face")
    if stop is ALL_MADE and call.is_game_master:
        raise BadInput(f"Too many faces for that many rolls. Leave out {spare}.", "dice")
    return stop._replace(words=f"{stop.words} Not used: {spare}.".strip())
