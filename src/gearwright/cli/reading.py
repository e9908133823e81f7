"""What the command line adds to looking at a campaign: charts, the lab, and a page of the log."""

from gearwright.cli import lab
from gearwright.cli.derived import Derived
from gearwright.cli.options import Option
from gearwright.cli.output import Report, emit
from gearwright.commands.campaign import Campaign
from gearwright.commands.reading import Advise, Show, ShowLog
from gearwright.commands.strategy import PlanProject
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Raw

_A_PAGE = 20


class _Show(Derived):
    def answer(self, campaign: Campaign, fields: Raw, given: Raw) -> None:
        lab.check_flags(given)
        card = campaign.run(Show(**fields))
        report: Report = card
        if given["advise"]:
            if not card.work_left:
                raise BadInput(
                    f"{card.name} is not a project in progress. For advice on a roll, add --advise "
                    "and --by to the rule's own command."
                )
            report = campaign.run(Advise(project=card.name, within=given["within"]))
        if given["strategy"]:
            if not card.work_left:
                raise BadInput(
                    f"{card.name} is not a project in progress. For other work, add --strategy "
                    "to the rule's own command."
                )
            asked = {name: given[name] for name in ("within", "invests", "boosts")}
            report = campaign.run(PlanProject(project=card.name, **asked))
        lab.save_chart(report, given)
        emit(report, given)


class _Log(Derived):
    def answer(self, campaign: Campaign, fields: Raw, given: Raw) -> int | None:
        usual = {} if given["all"] or given["as_json"] else {"last": _A_PAGE}
        return super().answer(campaign, usual | fields, given)


show_command = _Show(Show, lab.advise_option(), *lab.strategy_options(), lab.plot_option())
log_command = _Log(
    ShowLog, Option(["--all"], is_flag=True, help=f"Every event, and not the last {_A_PAGE}.")
)
