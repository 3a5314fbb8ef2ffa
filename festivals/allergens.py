"""What a set contains, by the owner's record. No record never means no allergens."""

import re
from collections.abc import Sequence

from festivals.text import Text, listed

ALLERGENS = {
    "crustaceans": Text("prawn, crab or lobster", "虾蟹类"),
    "molluscs": Text("abalone, scallop or other molluscs", "鲍鱼贝类"),
    "fish": Text("fish", "鱼类"),
    "peanuts": Text("peanuts", "花生"),
    "treeNuts": Text("tree nuts", "坚果"),
    "sesame": Text("sesame", "芝麻"),
    "soy": Text("soy", "大豆"),
    "gluten": Text("gluten", "麸质"),
    "egg": Text("egg", "蛋类"),
    "milk": Text("milk", "奶类"),
    "celery": Text("celery", "芹菜"),
    "mustard": Text("mustard", "芥末"),
    "lupin": Text("lupin", "羽扇豆"),
    "sulphites": Text("sulphites", "亚硫酸盐"),
}
RULED_OUT_BY = {
    "noShellfish": {"crustaceans", "molluscs"},
    "vegetarian": {"crustaceans", "molluscs", "fish"},
}
_ALLERGY = re.compile(
    r"allerg|\b(?:(?:pea|wal|hazel|ground|tree ?)?nut|almond|cashew|macadamia|crustacean|mollus[ck]"
    r"|sesame|soya?|gluten|wheat|milk|dairy|lactose|celery|mustard|lupin|sul(?:ph|f)ite)s?\b"
    "|[过過]敏|花生|[坚堅]果|芝麻|[大黄]豆|麸质|小麦|芹菜|芥末|羽扇豆|亚硫酸|奶",
    re.IGNORECASE,
)
_ALSO_A_DISH = re.compile(
    r"\b(?:prawn|shrimp|crab|lobster|abalone|scallop|oyster|(?:shell)?fish|seafood|egg)s?\b"
    "|海鲜|[虾蝦蟹贝貝鱼魚蛋]",
    re.IGNORECASE,
)


def is_about_allergy(words: str) -> bool:
    return bool(_ALLERGY.search(words))


def names_an_allergen(words: str) -> bool:
    """Whoever asks for prawns may want them, or fear them."""
    return is_about_allergy(words) or bool(_ALSO_A_DISH.search(words))


def allergens_text(recorded: Sequence[str] | None) -> Text:
    if recorded is None:
        return Text(
            "Allergens are not recorded for this set. Please ask the restaurant.",
            "此套餐未记录过敏原，请向本店查询。",
        )
    if not recorded:
        return Text(
            "The restaurant has checked, and found none of the 14 main allergens in this set.",
            "经本店核对，此套餐不含14种主要过敏原。",
        )
    names = [ALLERGENS[key] for key in recorded]
    return Text("Allergens: {names}.", "过敏原：{names}。").fill(
        names=Text("; ".join(name.en for name in names), listed(names).zh)
    )
