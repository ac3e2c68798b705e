"""The idea that an explanation names, in positions that are built around one."""

import json
import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.advice.ideas.idea import Idea
from cbsim.advice.request import read_request
from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.advice.show.reasons import summary_of
from cbsim.advice.why.explain import explain
from cbsim.games.registry import GAMES
from cbsim.positions.question import question_for_advice
from cbsim.reviews.mistake_kinds import kind_of_mistake, nearest_good_option
from cbsim.rules.view import position_of, view_of
from tests.helpers import BENCHES, HAND, games, played_deals, seeds, turns_of

TEXTBOOK = [json.loads(line) for line in (BENCHES / "ideas.jsonl").read_text().splitlines()]
NO_TRUMPS = "--game whist --rule trump=none"
# One position for each idea: the first that the open half of the textbook has, or else one from here.
POSITIONS = {
    "win-trick": f"K93.J74.862.J753 {NO_TRUMPS} --seat 3 --played '5S 7S'",
    "count-tricks": "Q9753.A4.KQ7.642",
    "go-alone": "A.AKJ.J. --game euchre --turned 9H --calls pass",
    "take-contract": "KQ9.ATKQJ9.AJ.T --game pinochle --bids 25",
} | {each["main"][0]: each["position"] for each in reversed(TEXTBOOK) if each["half"] == "open"}

pytestmark = pytest.mark.usefixtures("no_flips")


@pytest.fixture
def why(cli):
    def call(position):
        status, out, err = cli("advise", *shlex.split(position), "--why", "--json", "--deals", 2000)
        assert status == 0, err
        answer = json.loads(out)
        return answer["why"] | {"best": answer["best"], "text": " ".join(answer["why"]["summary"])}

    return call


@pytest.mark.parametrize("idea", Idea)
def test_each_idea_is_named_where_it_is_the_point_and_is_documented(idea, why):
    assert why(POSITIONS[idea])["ideas"][0] == idea
    assert f"`{idea}`" in (BENCHES.parent / "docs/why.md").read_text(encoding="utf-8")


def test_a_trump_lead_is_compared_with_a_side_suit_and_not_with_the_next_trump(why):
    found = why("Q9753.A4.KQ7.642 --calls 3,2,3,4 --played '5H 9H KH AH'")
    assert found["best"][1] == "S" != found["versus"][1]
    assert found["text"].startswith("Draw trumps. You have five, and your diamonds are safe")


def test_no_idea_is_named_against_an_option_that_shares_it(why):
    found = why("Q9753.A4.KQ7.642 --calls 3,2,3,4 --played '5H 9H KH AH' --versus QS")
    assert found["ideas"] == [] and re.match(r"\wS is better than QS by", found["text"])


def test_a_trump_that_is_led_when_the_opponents_have_none_does_not_draw_them(why):
    ending = (
        "'AS AH 2D' --game whist --turned 3S --seat 1 --won 5,5 --unseen 2.2345.AKQ.2 --versus 2D --only AS"
    )
    assert why(f"{ending} --known '2:2S 2C AD'")["ideas"] == ["draw-trumps"]
    assert "draw-trumps" not in why(f"{ending} --known 3:2S")["ideas"]


def test_a_finesse_is_named_only_if_it_can_win(why):
    ending = f"'AH QH' {NO_TRUMPS} --seat 3 --won 5,6 --trick '2H 3H' --unseen 'KH 5H 6H 4C'"
    assert why(f"{ending} --known prev:KH")["text"].startswith("Finesse QH, and keep AH. No opponent still")
    assert "finesse" not in why(f"{ending} --known next:KH")["ideas"]


def test_leading_towards_partners_honours_is_a_finesse_too(why):
    known = "--known 'next:KH 5H' --known 'partner:AH QH'"
    found = why(f"'2H 2C' {NO_TRUMPS} --seat 1 --won 5,6 --unseen 'AC KC' {known}")
    assert found["ideas"] == ["finesse"] and "Lead through seat 2, who has KH in 100%" in found["text"]


def test_leading_to_partners_top_cards_is_no_finesse(why):
    ending = "--seat 1 --won 5,5 --unseen 'AD KD 9D 8D AH KH AC KC 7C' --known 'partner:AD KD'"
    assert why(f"'6D 8H 5C' {NO_TRUMPS} {ending}")["ideas"] == ["lead-to-partner"]


def test_a_trick_that_only_happens_to_hurt_another_call_is_no_set(why):
    ending = "--seat 4 --calls 3,4,3,2 --won 2,2,2,1 --trick 'KH 7H 9S' --unseen Q.95.AKQJ987.AKQJT"
    assert why(f"53..4.863 {ending}")["ideas"] == ["make-void"]


def test_a_trump_is_led_away_by_a_seat_that_has_its_exact_bid(why):
    ending = "--turned 8D --seat 3 --bids 1,0,2,2 --won 0,0,2,0 --unseen AKQ32.43.AKQ.543"
    assert why(f"4..J. --game ohhell {ending}")["text"].startswith("Get rid of JD while a higher trump")


def test_the_top_trump_is_not_said_to_be_at_risk(why):
    found = why("QJ96... --seat 1 --calls 4,3,3,3 --won 2,3,2,2 --unseen T87.432.432.432")
    assert found["text"].startswith("Cash QS while you have the lead.") and "could be beaten" in found["text"]


def test_a_throw_in_is_seen_behind_the_winner_that_is_cashed_first(why):
    ending = "--seat 1 --calls 4,3,2,2 --won 1,3,3,2 --unseen KJ.T9876543.2.A --known '2:KS JS AC 2D'"
    assert why(f"AQ..A.2 {ending}")["text"].startswith("Cash AD, and then throw seat 2 in.")


def test_options_that_are_too_close_get_only_figures(why):
    found = why(f"'2H 2C' {NO_TRUMPS} --seat 1 --won 5,6 --unseen 'AH KH QH AC KC QC'")
    assert found["ideas"] == [] and "too close to separate" in found["text"]


@pytest.mark.parametrize(
    ("position", "sum"),
    [
        (
            "T9..9.QT --game euchre --turned JH --seat 1 --scores us=9,them=6",
            r"If you pass, the other side can go from 6 to 10 and win the match \(1\d% of deals\); "
            "if you order it up, their total would be 8.",
        ),
        (
            "Q..32. --game hearts --seat 4 --won 3,3,2,2 --points 4,4,3,2 --trick 'AC 5C 6C' "
            "--unseen 32..654.7 --scores 90,40,70,55",
            "After QS, seat 1 can go from 90 to 107, which ends the match with your 57 behind seat 2's 44",
        ),
        (
            "AK84.A73.K52.964 --calls 3,2,2 --scores 12.1,6,5,10.2 --round 5/5",
            r"With 5, you can go from 10.2 to 15.2 and finish ahead of seat 1's 15.1",
        ),
        (
            "Q432.9.. --game hearts --seat 4 --won 2,2,2,2 --points 2,2,2,2 --scores 92,55,70,62 "
            "--trick 'AD 7D 5D' --unseen AKJ8.KQ74..9865",
            "Play for the match. After QS, seat 1 can go from 92 to 1",
        ),
        (
            "AKQ84.AK3.K52.96 --seat 1 --rule big-call-bonus=wins --scores 0,20,20,20 --round 3/5",
            "With 8, you can win the match outright",
        ),
    ],
)
def test_where_the_match_changes_the_choice_the_sum_is_done(why, position, sum):
    found = why(position)
    assert found["ideas"] == ["match"] and re.search(sum, found["text"]), found["text"]


def test_the_match_is_not_named_where_it_changes_nothing(why):
    assert why(f"'{HAND}' --calls 3,2,3 --scores 0,0,0,0 --round 1/5")["ideas"] == ["count-tricks"]


def test_a_review_gives_the_reason_that_advice_does_and_groups_mistakes_by_it(tmp_path, why):
    deal = "game: spades\nrules: nil\ncalls: nil 3 3 4\nhand 3: A85.K73.QJ62.A94\n8H 4H 3H\n"
    (tmp_path / "deals.txt").write_text(f"{deal}---\n{deal}")
    review = cbsim.review(tmp_path / "deals.txt", seat=3, deals=2000).to_dict()
    card = next(each for each in review["decisions"] if each["chosen"] == "3H")
    advised = why(card["command"].removeprefix("cbsim advise "))
    assert card["idea"] == "cover-nil" and card["reasons"][0] == advised["summary"][0]
    worst = review["players"][0]["mistakes"][0]
    assert (worst["kind"], worst["idea"], worst["times"]) == ("not covering partner's nil", "cover-nil", 2)


def test_a_mistake_is_not_put_down_to_an_idea_that_was_worth_almost_nothing():
    """A ruff is best here, but a small discard is nearly as good. The blunder is to throw the ace."""
    played = "KS AS 5S 7S AC 5C TC 4C KC 8C 7C 2S 6S JS 3S 8S JC 6C 5D QC 4S 3D"
    position = {"game": "whist", "seat": 4, "turned": "7C", "played": played, "opponents": "strong"}
    request = read_request(".943.AJ64.2", deals=4000, versus="AD", **position)
    evaluation = request.evaluate()
    assert str(evaluation.best) == "2C" and not explain(evaluation, request.settings, request.versus).ideas
    instead = nearest_good_option(evaluation, request.versus)
    assert kind_of_mistake(request.question, request.versus, instead) == "throwing the wrong card"


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=12)
@given(data=st.data(), seed=seeds)
def test_in_any_position_an_idea_has_a_rival_that_is_clearly_worse_and_a_figure(name, data, seed):
    game = data.draw(games(name))
    turns = turns_of(game, played_deals(game, ["casual"] * 4, 32, seed), 0)
    state = data.draw(st.sampled_from([state for state, _ in turns if state.decision]))
    question = question_for_advice(game, position_of(game.rules, view_of(state)))
    quick = Settings(playouts=6000, plan=False, deals=None if len(question.actions) > 20 else 500)
    explanation = explain(evaluation := evaluate(question, quick), quick)
    assert not any(evaluation.is_sound(claim.rival) for claim in explanation.ideas)
    summary = summary_of(explanation)
    assert bool(summary.idea) == bool(explanation.ideas) and 1 <= len(summary.figures) <= 3
    assert "{" not in " ".join(summary.sentences)
