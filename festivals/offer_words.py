"""An offer in words, for the page, the tools and the owner's own list."""

from festivals.catalog import Catalog
from festivals.offers import Benefit, Goods, OfferRule
from festivals.text import Text, listed, moment_text, sentences

_GOODS = {
    Goods.SETS.value: Text("set menus", "套餐"),
    Goods.ADD_ONS.value: Text("add-ons", "加点"),
    Goods.TAKEAWAY.value: Text("takeaway", "外卖"),
}


def goods_text(rule: OfferRule) -> Text:
    names = [_GOODS[each] for each in rule.goods]
    return Text(" and ".join(name.en for name in names), listed(names).zh)


def benefit_text(catalog: Catalog, rule: OfferRule) -> Text:
    goods = goods_text(rule)
    if rule.benefit == Benefit.PERCENT:
        words = Text("{n}% off {goods}.", "{goods}减价{n}%。")
        return words.fill(n=f"{rule.value.normalize():f}", goods=goods)
    each = Text("table", "每桌") if rule.per_table else Text("booking", "每单")
    if rule.gift_id:
        words = Text("Free with {goods}: {gift}, one a {each}.", "订{goods}，{each}送{gift}一份。")
        return words.fill(gift=catalog.goods[rule.gift_id].title, goods=goods, each=each)
    words = Text("{sum} a {each} off {goods}.", "{goods}{each}减{sum}。")
    return words.fill(sum=catalog.money(rule.value).removesuffix(".00"), goods=goods, each=each)


def condition_text(rule: OfferRule) -> Text:
    return Text(
        "{offer} has a condition, which staff will check: {condition}",
        "{offer}附有条件，将由职员核实：{condition}",
    ).fill(offer=rule.title, condition=rule.condition)


def dates_text(catalog: Catalog, rule: OfferRule) -> Text:
    """Until when it can be booked, and the days that it is not for."""
    said = []
    if rule.last_minute:
        when = moment_text(rule.last_minute, catalog.outlet.zone)
        said.append(Text("Book by {when}.", "须于{when}前预订。").fill(when=when))
    others = [day.title for date, day in catalog.days.items() if date not in rule.excluded_dates]
    days = [day.title for date, day in catalog.days.items() if date in rule.excluded_dates]
    if others and len(others) < len(days):
        said.append(Text("Only on {days}.", "只限{days}。").fill(days=listed(others)))
    elif days:
        said.append(Text("Not on {days}.", "{days}除外。").fill(days=listed(days)))
    return sentences(said)


def short_offer_text(catalog: Catalog, rule: OfferRule) -> Text:
    """For beside a price."""
    named = Text("{offer}:", "{offer}：").fill(offer=rule.title)
    return sentences([named, benefit_text(catalog, rule), dates_text(catalog, rule)])


def offer_text(catalog: Catalog, rule: OfferRule) -> Text:
    """All that a guest needs to know of it."""
    said = [benefit_text(catalog, rule), dates_text(catalog, rule)]
    if sets := [menu.title for menu in catalog.menus.values() if menu.pk in rule.excluded_sets]:
        said.append(Text("Not with {sets}.", "不适用于{sets}。").fill(sets=listed(sets)))
    if rule.min_spend:
        words = Text(
            "Minimum spend {sum}, before service and tax.", "须消费满{sum}（未含服务费及税）。"
        )
        said.append(words.fill(sum=catalog.money(rule.min_spend).removesuffix(".00")))
    if most := catalog.offers[rule.offer_id].most_uses:
        said.append(Text("For the first {n} to book.", "限前{n}单。").fill(n=most))
    if rule.condition:
        said.append(Text("Condition: {it}", "条件：{it}").fill(it=rule.condition))
    return sentences(said)
