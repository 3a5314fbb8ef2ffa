"""How many tables a party might take, for a form to show before anything is priced."""

from booking.ordering.orders import MOST_TABLES, TableWish, Wishes
from booking.ordering.quotes import Quote
from booking.ordering.tables import fewest_tables, spread
from festivals.catalog import Catalog
from festivals.sets import ServedSet


def table_by_table(catalog: Catalog, wishes: Wishes) -> list[TableWish]:
    """Each table that these wishes come to. None, if they do not say enough."""
    if wishes.table_plan:
        return wishes.table_plan
    seating, party = catalog.seatings.get(wishes.seating_type or ""), wishes.party_size
    if not (seating and party):
        return []
    count = wishes.tables or fewest_tables(party, catalog.served(wishes.set_id or ""), seating)
    return [
        TableWish(set_id=wishes.set_id, guests=guests, seating_type=seating.key)
        for guests in spread(party, min(count, party, MOST_TABLES))
    ]


def roomy_tables(party_size: int, served: ServedSet) -> int:
    """The fewest at which nobody needs an extra chair."""
    return -(-party_size // served.size)


def other_count(catalog: Catalog, quote: Quote) -> int | None:
    """Eighty guests on a set for ten may crowd seven tables or fill eight: given one, the other.

    A party that fits one table is not asked to split.
    """
    first, count = quote.tables[0], len(quote.tables)
    alike = all(
        (each.set_id, each.seating) == (first.set_id, first.seating) for each in quote.tables
    )
    if not alike or first.served is None or first.served.per_head:
        return None
    fewest = fewest_tables(quote.party_size, first.served, catalog.seatings[first.seating])
    roomy = roomy_tables(quote.party_size, first.served)
    return {fewest: roomy, roomy: fewest}.get(count) if 1 < fewest < roomy else None
