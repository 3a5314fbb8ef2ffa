import pytest

from cms.owner.dishes import dishes_text, read_dishes
from festivals.text import Text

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
