"""The SQL by which PostgreSQL keeps `Total` in step with every write, in the same transaction.

A total may be several rows, which add up. A write merges the rows of its totals that nobody else
has locked, so it never waits for another write and cannot deadlock with one.
"""

TOTAL = "booking_desk_total"
KEYS = "festival, kind, sitting, key, detail, held"
FIGURES = "count, tables, guests, amount"
SUMS = "sum(count)::bigint, sum(tables)::bigint, sum(guests)::bigint, sum(amount)"

_PARTY, _LEDGER = "booking_reservation", "booking_ledgerentry"
# A write may name its schema from outside it, as an operator's would.
_SETTINGS = "SET search_path FROM CURRENT SET enable_seqscan = off"
# A hold that lapses does so with no write, so it is left out here and counted when it is read.
_FIRM = "(party.status IN ('confirmed', 'seated') OR party.status = 'held' AND NOT party.lapses)"

# For each table: what one row of it, `part`, adds to the totals, as KEYS and FIGURES.
_ADDS = {
    _PARTY: """'bookings', 0::bigint, part.channel::text, part.made_on::text, false,
        1, part.table_count, part.party_size, part.subtotal + part.service + part.tax""",
    "booking_table": """'sets', party.day_sitting_id, coalesce(part.sold_id::text, ''), '',
        party.status = 'held', 1, 1, part.guests, 0""",
    "booking_extra": """'addOns', party.day_sitting_id, part.name::text, part.name_zh::text,
        party.status = 'held', part.quantity, 0, 0, 0""",
    _LEDGER: "'money', 0::bigint, part.method::text, part.kind::text, false, 1, 0, 0, part.amount",
}
_ONLY = {"booking_extra": "part.add_on_id IS NOT NULL"}


def _select(table: str, joined: str, counts: str) -> str:
    where = f"{counts} AND {_ONLY.get(table, 'true')}"
    return f"SELECT party.festival_id, {_ADDS[table]} FROM {joined} WHERE {where}"


def _looked_up(table: str, condition: str) -> str:
    # A plan made while a table was empty would scan it for each row of an import.
    return f"LATERAL (SELECT * FROM {table} WHERE {condition} OFFSET 0)"


def _of_party_alone(parties: str, counts: str) -> str:
    return _select(_PARTY, f"{parties} party, LATERAL (SELECT party.*) part", counts)


def _of_parts(table: str, parts: str) -> str:
    party = _looked_up(_PARTY, "id = part.reservation_id")
    return _select(table, f"{parts} part, {party} party", "true" if table == _LEDGER else _FIRM)


def of_parties(parties: str, counts: str = _FIRM) -> str:
    """What the reservations that meet a condition add, with their tables and add-ons."""
    selects = [_of_party_alone(parties, counts)]
    for table in ("booking_table", "booking_extra"):
        parts = _looked_up(table, "reservation_id = party.id")
        selects.append(_select(table, f"{parties} party, {parts} part", counts))
    return " UNION ALL ".join(selects)


def _difference(added: str | None, removed: str | None) -> str:
    """An array of the totals that change, or null."""
    signed = " UNION ALL ".join(
        f"SELECT {sign} sign, * FROM ({rows}) rows ({KEYS}, {FIGURES})"
        for sign, rows in ((1, added), (-1, removed))
        if rows
    )
    sums = ", ".join(f"sum(sign * {figure})" for figure in FIGURES.split(", "))
    return f"""(SELECT array_agg(change) FROM (
        SELECT ROW(0, {KEYS}, {sums})::{TOTAL} change FROM ({signed}) signed
        GROUP BY {KEYS} HAVING ({sums}) <> (0, 0, 0, 0)
    ) changes)"""


def _trigger(table: str) -> str:
    if table == _PARTY:
        # A reservation is inserted before its parts, and deleted after them.
        came, went = (_of_party_alone(rows, _FIRM) for rows in ("added", "removed"))
        changed = of_parties("added"), of_parties("removed")
    else:
        came, went = changed = _of_parts(table, "added"), _of_parts(table, "removed")
    # The EXISTS spares an online hold, which adds nothing, the making of a large plan.
    triggers = {
        "INSERT": "NEW TABLE AS added",
        "UPDATE": "NEW TABLE AS added OLD TABLE AS removed",
        "DELETE": "OLD TABLE AS removed",
    }
    return f"""
        CREATE FUNCTION total_{table}() RETURNS trigger LANGUAGE plpgsql
        {_SETTINGS} AS $$ DECLARE changes {TOTAL}[]; BEGIN
            CASE TG_OP
                WHEN 'INSERT' THEN IF EXISTS ({came}) THEN
                    changes := {_difference(came, None)};
                END IF;
                WHEN 'UPDATE' THEN changes := {_difference(*changed)};
                WHEN 'DELETE' THEN changes := {_difference(None, went)};
            END CASE;
            IF changes IS NOT NULL THEN PERFORM add_to_totals(changes); END IF;
            RETURN NULL;
        END $$;
    """ + "".join(
        f"CREATE TRIGGER total_on_{event} AFTER {event} ON {table} REFERENCING {rows}"
        f" EXECUTE FUNCTION total_{table}();"
        for event, rows in triggers.items()
    )


_MERGE = f"""
    CREATE FUNCTION add_to_totals(changes {TOTAL}[]) RETURNS void LANGUAGE plpgsql
    {_SETTINGS} AS $$ BEGIN
        WITH merged AS (
            DELETE FROM {TOTAL} WHERE id = ANY(ARRAY(
                SELECT free.id FROM unnest(changes) change, LATERAL (
                    SELECT id FROM {TOTAL}
                    WHERE ({KEYS}) = (change.{KEYS.replace(", ", ", change.")})
                    FOR UPDATE SKIP LOCKED
                ) free
            )) RETURNING *
        )
        INSERT INTO {TOTAL} ({KEYS}, {FIGURES})
        SELECT {KEYS}, {SUMS} FROM (TABLE merged UNION ALL SELECT * FROM unnest(changes)) parts
        GROUP BY {KEYS} HAVING ({SUMS}) <> (0, 0, 0, 0);
    END $$;
"""
_STORED = f"{of_parties(_PARTY)} UNION ALL {_of_parts(_LEDGER, _LEDGER)}"
_RECOUNT = f"DELETE FROM {TOTAL}; SELECT add_to_totals({_difference(_STORED, None)})"

CREATE = " ".join("".join([_MERGE, *map(_trigger, _ADDS), _RECOUNT]).split())
DROP = f"DROP FUNCTION add_to_totals, {', '.join(f'total_{table}' for table in _ADDS)} CASCADE"
