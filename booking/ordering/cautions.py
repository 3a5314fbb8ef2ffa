"""What a guest should hear before they confirm, on the page or from their agent."""

from booking.ordering.quotes import Quote
from festivals.dietary import DIETARY_TEXT
from festivals.text import Text, listed


def unmet_needs(quote: Quote) -> Text:
    """A warning, where the party has a dietary need that the owner has not marked a set with."""
    sets = [table.served for table in quote.tables if table.served and table.served.menu_id]
    unmet = [tag for tag in quote.needs.dietary if not any(tag in o.dietary for o in sets)]
    if not (sets and unmet):
        return Text()
    return Text(
        "Your menu is not marked “{needs}”. We will tell the kitchen, but please call to be sure.",
        "所选套餐未标明“{needs}”。我们会转告厨房，但请致电确认。",
    ).fill(needs=listed(DIETARY_TEXT[tag] for tag in unmet))
