import pytest

from cms.owner.dishes import Unpaired, dishes_text, read_dishes
from festivals.text import Text
from tests.cms.owner.screens import PUBLISH, form_values, set_url, submit, words
from tests.fixtures.bookings import catalog

BOTH = [("Prosperity yee sang", "发财鱼生"), ("Steamed fish", "清蒸鱼")]


@pytest.mark.parametrize(
    "pasted",
    [
        "Prosperity yee sang 发财鱼生\nSteamed fish 清蒸鱼",
        "1. 发财鱼生 Prosperity yee sang\r\n\r\n2、清蒸鱼Steamed fish\r\n",
        "• Prosperity yee sang (发财鱼生)\n• 清蒸鱼（Steamed fish）",
        "- Prosperity yee sang - 发财鱼生\n- Steamed  fish / 清蒸鱼",
        "1\t发财鱼生\tProsperity yee sang\n2\tSteamed fish\t清蒸鱼",
        "发财鱼生\nProsperity yee sang\n\n清蒸鱼\nSteamed fish",
        "Prosperity yee sang\nSteamed fish\n发财鱼生\n清蒸鱼",
        "\uf0b7\tProsperity yee sang 发财鱼生\n\uf0b7\tSteamed fish 清蒸鱼",
        "发财鱼生\nProsperity yee sang\n***\n清蒸鱼\nSteamed fish\n-----",
        "*Prosperity yee sang* 发财鱼生\n* *清蒸鱼 Steamed fish*",
        "1\ufe0f\u20e3 Prosperity yee sang 发财鱼生\n✅ 清蒸鱼 Steamed fish",
        "① Prosperity yee sang 发财鱼生\n\u200b2 - Steamed fish 清蒸鱼",
    ],
)
def test_any_usual_list_gives_the_same_dishes(pasted):
    assert read_dishes(pasted) == BOTH


@pytest.mark.parametrize(
    ("line", "dish"),
    [
        ("8 treasure duck 八宝鸭", ("8 treasure duck", "八宝鸭")),
        ("1.5 kg grouper 石斑", ("1.5 kg grouper", "石斑")),
        ("Scallops in XO sauce XO酱炒带子", ("Scallops in XO sauce", "XO酱炒带子")),
        ("Roast duck (half) 烧鸭（半只）", ("Roast duck (half)", "烧鸭（半只）")),
        ("烧鸭(半只) Roast duck (half)", ("Roast duck (half)", "烧鸭(半只)")),
        ("2 - 3 kg grouper 石斑", ("2 - 3 kg grouper", "石斑")),
        ("Abalone*10, prawn*10 鲍鱼", ("Abalone*10, prawn*10", "鲍鱼")),
        ("Nian gao", ("Nian gao", "")),
        ("年糕", ("", "年糕")),
    ],
)
def test_a_dish_keeps_its_own_figures_and_brackets(line, dish):
    assert read_dishes(line) == [dish]


def test_saving_again_changes_no_dish():
    dishes = [Text("Nian gao", ""), Text("", "汤圆")]
    assert read_dishes(dishes_text(dishes)) == dishes
    assert read_dishes("Buddha's 佛 temptation | 佛跳墙") == [("Buddha's 佛 temptation", "佛跳墙")]


@pytest.mark.parametrize(
    "heading", ["Set A", "团圆套餐", "Our dishes:", "*Reunion Menu 团圆宴*", "套餐A\nSet for ten"]
)
@pytest.mark.parametrize(
    "lines",
    [
        "发财鱼生\nProsperity yee sang\n清蒸鱼\nSteamed fish",
        "Prosperity yee sang\n发财鱼生\nSteamed fish\n清蒸鱼",
        "Prosperity yee sang\nSteamed fish\n发财鱼生\n清蒸鱼",
    ],
)
def test_a_heading_above_two_languages_is_left_out(heading, lines):
    assert read_dishes(f"{heading}\n{lines}") == BOTH


def test_halves_are_paired_beside_whole_dishes():
    pasted = "Nian gao |\nRoast duck 烧鸭\nSet custard\n炖蛋\nSteamed fish\n清蒸鱼"
    assert read_dishes(pasted) == [
        ("Nian gao", ""),
        ("Roast duck", "烧鸭"),
        ("Set custard", "炖蛋"),
        BOTH[1],
    ]
    assert read_dishes("Set custard\n炖蛋") == [("Set custard", "炖蛋")]


def test_a_few_untranslated_dishes_are_not_taken_for_one():
    pasted = "Roast duck 烧鸭\nSteamed fish 清蒸鱼\nNian gao\n汤圆"
    assert read_dishes(pasted)[2:] == [("Nian gao", ""), ("", "汤圆")]


@pytest.mark.parametrize(
    "pasted",
    [
        "Set A\n鱼生\nYee sang\n清蒸鱼\nSteamed fish\n谢谢光临",
        "鱼生\nYee sang\nNian gao\n清蒸鱼\nSteamed fish\n汤圆",
        "鱼生\nYee sang\nDesserts\n汤圆\nTang yuan",
    ],
)
def test_a_dish_is_not_given_its_neighbours_name(pasted):
    with pytest.raises(Unpaired):
        read_dishes(pasted)


def test_the_editor_says_why_lines_do_not_pair_and_keeps_them(manager_client):
    before = catalog().served("10a").courses
    pasted = "Lucky Star\n鱼生\nYee sang\n清蒸鱼\nSteamed fish"
    refused = submit(manager_client, set_url("10a"), PUBLISH, dishes=pasted)
    assert "From “Lucky Star” on, the lines in English (3) and in Chinese (2)" in words(refused)
    assert form_values(refused)["dishes"] == [pasted] and catalog().served("10a").courses == before
