"""A statement's columns, by the headings that banks give them."""

from booking.spreadsheets.reader.headings import Column, Vocabulary
from festivals.text import Text

INWARD = r"c|cr|credit|kredit|in|\+"
OUTWARD = r"d|dr|db|debit|out|-"


def _sum_of(words: str) -> str:
    around = r"(?:transaction|trn|txn|amount|amt|jumlah|amaun|local|rm|[a-z]{2}[dr])"
    return rf"(?:{around} )*(?:{words})(?: {around})*"


STATEMENT = Vocabulary(
    "statement",
    {
        # A bank may give several dates. The first is taken.
        "date": Column(
            Text("Date", "日期"), many=True, like=r"(?:\w+ )?(?:date|dt)(?: time)?|tarikh.*|.*日期"
        ),
        "direction": Column(
            Text("In or out", "收支方向"),
            "in out, 借贷",
            like=r"(?:(?:dr|cr|debit|credit|d|c) ?){2}(?: ?(?:indicator|ind|flag))?",
        ),
        "in": Column(
            Text("Money in", "存入"),
            "收入, 存款, 存入金额, 贷方",
            like=_sum_of(
                r"credits?|deposits?|(?:money|cash|paid|amount) in|kredit|(?:wang )?masuk"
            ),
        ),
        "out": Column(
            Text("Money out", "支出"),
            "提款, 取款, 支出金额, 借方",
            like=_sum_of(r"debits?|withdrawals?|(?:money|cash|paid|amount) out|(?:wang )?keluar"),
        ),
        "amount": Column(
            Text("Sum, in or out", "金额（收或支）"),
            "金额, 交易金额",
            like=_sum_of("amount|amt|jumlah|amaun"),
        ),
        "balance": Column(
            Text("Balance", "余额"), "结余", many=True, like=_sum_of(r"(?:\w+ )?(?:balance|baki)")
        ),
        "currency": Column(Text("Currency", "货币"), many=True, like=r"(?:\w+ )*(?:currency|ccy)"),
        "words": Column(
            Text("The payer's words", "付款人及附言"),
            "摘要, 备注, 附言, 说明, 交易详情, 对方户名",
            many=True,
            like=r"(?!account ).*\b(?:ref(?:erence)?|desc(?:ription)?|details?|narrati(?:ve|on)"
            r"|particulars|remarks?|memo|name|payer|sender|type|info(?:rmation)?"
            r"|butiran|keterangan|rujukan)\d*\b.*",
        ),
    },
    needed=["date", "words"],
    telling=r"amount|credit|debit|deposit|withdraw|金额",
    telling_cells=r"^(?:cr|dr|c|d|credit|debit)$|\d[.,]\d\d ?(?:[-+]|cr|dr)?$"
    r"|[a-z]{2}\d\d[- ]?\w{5}",
    not_worth_saying=["no", "sn", "time", "transaction time", "account number", "account no"],
)
