"""Why a suggestion is made, and what it gives up, in words."""

from decimal import Decimal

from booking.planning.planner import Compromise, Party
from festivals.catalog import Catalog
from festivals.dietary import DIETARY_TEXT
from festivals.text import Text, listed

WHY = {
    "bestFit": Text("Best fit", "最合人数"),
    "cheapest": Text("Lowest price", "最实惠"),
    "finest": Text("Finest menu", "最丰盛"),
}
_GIVEN_UP = {
    "addOns": Text("Without the add-ons", "不含加点"),
    "sitting": Text("Another sitting than you asked for", "并非您所选的时段"),
    "seatingType": Text("Another seating than you asked for", "并非您所选的座位"),
    "date": Text("Another day than you asked for", "并非您所选的日期"),
    "maxTotal": Text("{excess} over your budget", "超出预算{excess}"),
    "dietary": Text("This menu is not marked “{needs}”", "此套餐未标明“{needs}”"),
}


def given_up(catalog: Catalog, party: Party, compromise: Compromise) -> list[Text]:
    banquet = compromise.option.banquet
    unmet = (tag for tag in party.dietary if any(tag not in each.dietary for each in banquet.sets))
    needs = listed(DIETARY_TEXT[tag] for tag in unmet)
    excess = catalog.money(banquet.total - Decimal(str(party.max_total or 0)))
    return [_GIVEN_UP[wish].fill(needs=needs, excess=excess) for wish in compromise.without]
