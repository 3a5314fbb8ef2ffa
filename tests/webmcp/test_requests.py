"""Ordinary requests, whose answers an agent must be able to repeat to its person."""

from urllib.parse import urlsplit

import pytest

from booking.models import WaitlistEntry
from festivals.refusals import Code
from tenants.jobs.running import run_due
from tests.fixtures.bookings import book, catalog, day, edit, later, slot, wishes
from tests.fixtures.tools import Agent
from webmcp.next_steps import NEXT_STEPS

VIP = {"setId": "10b", "seatingType": "vipRoom"}


def reserved(agent, option, **party):
    return agent("reserveTable", **{k: v for k, v in option.items() if k != "total"}, **party)


def test_fourteen_are_offered_a_set_for_six_with_one_for_eight(agent):
    party = {"partySize": 14, "dietary": ["noBeef"]}
    [option] = agent("planBanquet", **party, date=day(), maxTotal=1850)["options"]
    assert option == {
        "tablePlan": [{"setId": "8a", "guests": 8}, {"setId": "6a", "guests": 6}],
        "date": day(),
        "sitting": "dinner-1",
        "seatingType": "mainHall",
        "tables": 2,
        "total": "1828.16",
        "why": ["bestFit", "cheapest", "finest"],
        "setNames": ["Peace and Plenty 竹报平安宴", "Spring Blossom 迎春接福宴"],
        "day": "Reunion Eve 除夕",
        "time": "17:30–19:45",
        "alsoAt": ["dinner-2"],
    }
    assert reserved(agent, option, **party)["total"] == "1828.16"


def test_each_option_is_there_for_its_own_reason(agent):
    options = agent("planBanquet", partySize=12, date=day())["options"]
    assert [(each["why"], each["setId"], each["total"]) for each in options] == [
        (["bestFit"], "6a", "1596.16"),
        (["cheapest"], "10a", "1514.50"),
        (["finest"], "6b", "1828.16"),
    ]


def test_a_plan_counts_add_ons_and_their_stock(agent):
    party = {"partySize": 10, "addOns": [{"id": "sucklingPig", "quantity": 1}]}
    best = agent("planBanquet", **party)["options"][0]
    assert best["total"] == reserved(agent, best, **party)["total"] == "1712.16"
    edit(catalog().add_ons["sucklingPig"], stock=0)
    assert [way["without"] for way in agent("planBanquet", **party)["relax"]] == [["addOns"]]


def test_help_me_choose_leads_to_the_same_mixed_tables(agent):
    query = {"partySize": 14, "date": day(), "maxTotal": "RM 1,850"}
    html = agent.client.get(f"{agent.page}choose/", query).text
    assert "Lowest price" in html
    assert "Peace and Plenty for 8, Spring Blossom for 6, Main Hall" in html
    link = html.partition('class="card option" href="')[2].partition('"')[0]
    assert "RM 1,828.16" in agent.client.get(link.replace("&amp;", "&")).text


def test_dinner_on_an_eve_with_two_is_either(orchid):
    agent, dinner = Agent(), {"date": day(), "sitting": "dinner"}
    best = agent("planBanquet", partySize=10, **dinner)["options"][0]
    assert (best["sitting"], best["alsoAt"]) == ("dinner-1", ["dinner-2"])
    sittings = agent("checkAvailability", **dinner)["sittings"]
    assert [each["sitting"] for each in sittings] == ["dinner-1", "dinner-2"]


def test_a_review_warns_as_its_page_does(agent):
    review = agent("reserveTable", **wishes(setId="10b", dietary=["noPork"]))
    [warning] = review["warnings"]
    assert "not marked “No pork”" in warning
    assert warning in agent.client.get(urlsplit(review["confirmUrl"]).path).text


@pytest.mark.parametrize("query", ["peanut", "花生过敏", "nut allergy"])
def test_a_search_for_an_allergen_never_reads_as_safe(agent, query):
    edit(catalog().menus["6a"], allergens=["peanuts"])
    edit(catalog().menus["6b"], allergens=None)
    results = agent.pages("searchSetMenus", query=query)
    said = {menu["setId"]: menu["allergens"] for each in results for menu in each["menus"]}
    assert (len(said), said["6a"]) == (6, "Allergens: peanuts.")
    assert "not recorded" in said["6b"]
    assert "not ingredients" in agent("searchTakeaway", query=query)["warning"]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Can I get an invoice for my company?", "not a tax invoice"),
        ("可以开发票吗", "并非税务发票"),
        ("Do you do takeaway?", "Abalone poon choi"),
        ("可以打包吗", "鲍鱼盆菜"),
        ("Is there parking near the restaurant for my car?", "free for three hours"),
        ("How much is corkage?", "RM 30++"),
    ],
)
def test_a_question_gets_its_own_answer_first(agent, question, words):
    assert words in agent("getRestaurantInfo", question=question)["answers"][0]["answer"]


@pytest.mark.parametrize(
    "question", ["Can I bring my dog?", "可以自带蛋糕吗", "Do you have karaoke?"]
)
def test_what_is_not_answered_says_so_with_the_phone(agent, question):
    result = agent("getRestaurantInfo", question=question)
    assert result["answers"] == []
    assert catalog().phone in result["notAnswered"]


def test_a_restaurant_with_no_takeaway_says_so(orchid):
    answers = Agent()("getRestaurantInfo", question="takeaway")["answers"]
    assert [each["answer"] for each in answers] == ["No takeaway or delivery is sold online here."]


def test_an_item_with_its_own_tax_is_named(agent):
    assert "6% tax (8% on Corkage)" in agent("getRestaurantInfo")["terms"]


def test_a_full_seating_leads_to_the_waitlist(agent):
    assert "There is a table" in agent.error("joinWaitlist", **wishes(**VIP))["message"]
    book(**VIP)
    assert "joinWaitlist" in agent.error("reserveTable", **wishes(**VIP))["next"]
    review = agent("joinWaitlist", **wishes(**VIP))
    assert "not a booking" in review["warnings"][0]
    assert not WaitlistEntry.objects.exists()

    first, again = agent.confirm(review), agent.confirm(review)
    entry = WaitlistEntry.objects.get(slot=slot(seating="vipRoom"))
    assert first == again
    assert (first["status"], entry.token in first["waitlistUrl"]) == ("waiting", True)
    stranger = Agent().client.get(urlsplit(review["confirmUrl"]).path)
    assert entry.token not in stranger.text + stranger.get("Location", "")
    progress = agent("getReview", confirmUrl=review["confirmUrl"])
    assert progress == {"ok": True, "status": "confirmed", "bookingStatus": "waiting"}


def test_a_review_tells_what_became_of_it_and_gives_no_link(agent, time_machine):
    taken, left = (agent("reserveTable", **wishes()) for _ in range(2))
    assert agent("getReview", confirmUrl=taken["confirmUrl"])["status"] == "awaitingGuest"
    reference = agent.confirm(taken)["reference"]
    assert agent("getReview", confirmUrl=taken["confirmUrl"]) == {
        "ok": True,
        "status": "confirmed",
        "reference": reference,
        "bookingStatus": "held",
        "due": "631.04",
        "currency": "MYR",
    }
    time_machine.move_to(later(minutes=31))
    assert agent("getReview", confirmUrl=left["confirmUrl"])["status"] == "expired"
    assert agent.error("getReview", confirmUrl="nothing")["code"] == "NOT_FOUND"


def test_a_lost_reference_is_sent_only_to_its_guest(agent, mailoutbox):
    reservation = book()
    run_due()
    mailoutbox.clear()
    assert "sendMyLinks" in agent.error("getReservation", reference="X", phone="0198887777")["next"]
    assert agent("sendMyLinks", phone=reservation.phone) == agent("sendMyLinks", phone="0198887777")
    run_due()
    assert [mail.to for mail in mailoutbox] == [[reservation.email]]


def test_every_kind_of_refusal_has_a_next_step():
    assert set(Code) <= NEXT_STEPS.keys()
