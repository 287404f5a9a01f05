"""Petit Four's rules, and its worth as a game that can be solved exactly."""

import itertools
from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy import optimize, sparse

from pastryzoo.envs import load

GATEAU, MACARON, MADELEINE = range(3)
DECK = [GATEAU, MACARON, MADELEINE] * 2


def position(cards, bids=(), **options):
    """Bids are in the order of play, and 0 is a pass."""
    game = load("petit_four", num_players=len(cards), **options)
    data = game.new_state(0).to_dict()
    data["table"]["cards"][: len(cards)] = cards
    state = game.state_from_dict(data | {"history": []})
    for bid in bids:
        state.apply(bid)
    return state


def deals(players):
    """Each deal with its probability."""
    counts = Counter(itertools.permutations(DECK, players))
    return {cards: count / counts.total() for cards, count in counts.items()}


@pytest.mark.parametrize(
    ("players", "order"), [(2, [0, 1, 1, 0, 0, 1]), (3, [0, 1, 2, 1, 2, 0, 2, 0, 1])]
)
def test_each_auction_begins_a_seat_further_on_and_passes_buy_nothing(players, order):
    state = position(DECK[:players])
    for seat in order:
        assert state.current_player == seat
        state.apply(0)
    assert state.is_over
    assert state.scores() == [5] * players
    assert state.returns() == [0] * players


@pytest.mark.parametrize(
    ("bids", "owners", "livres"),
    [
        ([1, 3, 2], [1, None, None], [5, 2, 5]),
        ([1, 2, 2], [1, None, None], [5, 3, 5]),
        ([0, 0, 0, 1, 0, 4], [None, 0, None], [1, 5, 5]),
        ([0, 0, 0, 0, 0, 0, 2, 2, 2], [None, None, 2], [5, 5, 3]),
    ],
)
def test_the_earliest_of_the_highest_bids_wins_and_only_it_is_paid(bids, owners, livres):
    known = position([0, 1, 2], bids).to_dict(0)
    assert (list(known["owners"].values()), known["livres"]) == (owners, livres)


@pytest.mark.parametrize(
    ("bids", "legal"),
    [
        ([4], [0, 1, 2, 3, 4, 5]),
        ([0, 0, 0, 2], [0, 3, 4, 5]),
        ([0, 0, 0, 2, 0], [0, 3, 4, 5]),
        ([0, 3, 0], [0, 1, 2]),
        ([3, 0, 0, 2, 0], [0]),
    ],
)
def test_a_bid_is_within_the_purse_and_an_open_one_beats_those_before(bids, legal):
    assert position([0, 1, 2], bids).legal_actions() == legal


@pytest.mark.parametrize(
    ("cards", "scores"),
    [
        ([GATEAU, GATEAU], [3 + 7, 4 + 1]),
        ([MACARON, GATEAU], [3 + 4, 4 + 4]),
        ([MADELEINE, MADELEINE], [3 + 1, 4 + 1]),
    ],
)
def test_a_sweet_scores_for_every_card_of_it_whoever_holds_it(cards, scores):
    assert position(cards, [2, 1, 1, 0, 0, 0]).scores() == scores


def test_the_dense_reward_says_nothing_of_the_cards_before_the_end():
    states = [position(cards, [2, 1, 1, 0, 0], reward="margin") for cards in deals(2)]
    assert {tuple(state.returns()) for state in states} == {(-0.1, 0.1)}


def test_a_sealed_bid_is_shown_only_when_all_are_in():
    low, high = position([0, 1, 2], [1, 0]), position([0, 1, 2], [4, 0])
    assert low.to_dict(2)["bids"]["gateau"] == ["sealed", "sealed", None]
    assert low.history(2) == high.history(2)
    assert np.array_equal(low.observe(2), high.observe(2))
    high.apply(0)
    assert high.to_dict(2)["bids"]["gateau"] == ["bid 4", "pass", "pass"]


def test_deals_and_samples_follow_the_deck():
    game, draws = load("petit_four", num_players=3), 3000
    dealt = Counter(
        tuple(game.new_state(seed).to_dict()["table"]["cards"]) for seed in range(draws)
    )
    view = position([GATEAU, MACARON, MACARON]).view(0)
    sampled = Counter(
        tuple(view.resample(seed).to_dict()["table"]["cards"]) for seed in range(draws)
    )
    possible = {cards: 3 * chance for cards, chance in deals(3).items() if cards[0] == GATEAU}
    for found, chances in ((dealt, deals(3)), (sampled, possible)):
        assert found.keys() == chances.keys()
        for cards, chance in chances.items():
            assert abs(found[cards] - draws * chance) < 4 * (draws * chance) ** 0.5


@pytest.mark.parametrize(
    ("change", "flaw"),
    [
        ({"cards": [1, 1, 1]}, "deck"),
        ({"cards": [3, 1, 1]}, "deck"),
        ({"livres": [5, 5, 5]}, "livres"),
        ({"sweet": 7}, "sweet"),
        ({"current_player": 3}, "current_player"),
        ({"bids": [[9, 0, 0], [-1] * 3, [-1] * 3]}, "legal bids"),
    ],
)
def test_an_impossible_state_is_refused(change, flaw):
    state = position([0, 1, 2], [2, 0, 0])
    data = state.to_dict()
    with pytest.raises(ValueError, match=f"^impossible state: .*{flaw}"):
        state.game.state_from_dict(data | {"table": data["table"] | change})


class SequenceForm:
    """The whole 2-player game, with observations as its information states.

    A sequence is one action in one information state, and 0 is the empty one. A plan gives each
    of a seat's sequences the probability that the seat plays all the actions that lead to it.
    """

    def __init__(self):
        self.decisions = ({}, {})
        """By seat and observation: the sequence before it, and the sequences that it offers."""
        self.pasts = (defaultdict(set), defaultdict(set))
        """By seat and observation: the cards and the bids that the rules let the seat know."""
        self.sizes, self._payoffs = [1, 1], Counter()
        for cards, chance in deals(2).items():
            self._walk(position(cards), cards, (), chance, (0, 0))
        places = tuple(zip(*self._payoffs, strict=True))
        first = sparse.csr_array((list(self._payoffs.values()), places), self.sizes)
        self.payoffs = (first, -first.T)

    def _walk(self, state, cards, bids, chance, sequences):
        if state.is_over:
            self._payoffs[sequences] += chance * state.returns()[0]
            return
        seat, legal = state.current_player, state.legal_actions()
        seen = state.observe(seat).tobytes()
        self.pasts[seat][seen].add((cards[seat], bids[:-1] if len(bids) in (1, 5) else bids))
        if seen not in self.decisions[seat]:
            first, self.sizes[seat] = self.sizes[seat], self.sizes[seat] + len(legal)
            self.decisions[seat][seen] = sequences[seat], list(range(first, self.sizes[seat]))
        for action, sequence in zip(legal, self.decisions[seat][seen][1], strict=True):
            child = state.clone()
            child.apply(action)
            following = (sequence, sequences[1]) if seat == 0 else (sequences[0], sequence)
            self._walk(child, cards, (*bids, action), chance, following)

    def flow(self, seat):
        """A plan times this is 1 and then zeros."""
        matrix = sparse.lil_array((1 + len(self.decisions[seat]), self.sizes[seat]))
        matrix[0, 0] = 1
        for row, (before, offered) in enumerate(self.decisions[seat].values(), 1):
            matrix[row, before], matrix[row, offered] = -1, 1
        return matrix.tocsr()

    def best_plan(self, seat, pure=()):
        """The plan with the best worst case, among those that are 0 or 1 at `pure`."""
        own, other, size = self.flow(seat), self.flow(1 - seat), self.sizes[seat]
        start, unknowns = np.eye(1, own.shape[0])[0], np.arange(size + other.shape[0])
        is_a_plan = sparse.hstack([own, sparse.csr_array((own.shape[0], other.shape[0]))])
        result = optimize.milp(
            -1.0 * (unknowns == size),
            integrality=np.isin(unknowns, pure),
            bounds=optimize.Bounds(np.where(unknowns < size, 0, -np.inf)),
            constraints=[
                optimize.LinearConstraint(is_a_plan, start, start),
                optimize.LinearConstraint(sparse.hstack([-self.payoffs[seat].T, other.T]), ub=0),
            ],
        )
        return result.x[:size]

    def worst_case(self, seat, plan):
        """What a plan earns against the best response to it."""
        earned = self.payoffs[seat].T @ plan
        for before, offered in reversed(self.decisions[1 - seat].values()):
            earned[before] += earned[offered].min()
        return earned[0]


@pytest.fixture(scope="module")
def form():
    return SequenceForm()


def test_an_observation_is_an_information_state_with_perfect_recall(form):
    pasts = [past for seat in (0, 1) for past in form.pasts[seat].values()]
    assert {len(past) for past in pasts} == {1}
    for seat in (0, 1):
        assert len(set.union(*form.pasts[seat].values())) == len(form.pasts[seat])
    assert len(pasts) == 2823


@pytest.mark.parametrize(("seat", "value"), [(0, 1 / 9), (1, -1 / 9)])
def test_the_game_is_solved_exactly_and_its_likeliest_moves_alone_are_exploited(form, seat, value):
    plan, likeliest = form.best_plan(seat), np.eye(1, form.sizes[seat])[0]
    assert form.worst_case(seat, plan) == pytest.approx(value, abs=1e-6)
    for before, offered in form.decisions[seat].values():
        likeliest[offered[plan[offered].argmax()]] = likeliest[before]
    assert form.worst_case(seat, likeliest) < value - 0.2


@pytest.mark.parametrize(
    ("seat", "value"), [(0, 1 / 15), pytest.param(1, -1 / 5, marks=pytest.mark.soak)]
)
def test_a_seat_that_never_mixes_its_first_bid_can_be_exploited(form, seat, value):
    """The best of all such strategies, which may still mix later. It bounds every pure one."""
    decisions = form.decisions[seat].values()
    first_bids = [each for before, offered in decisions if before == 0 for each in offered]
    assert len(first_bids) == 3 * 6
    assert form.worst_case(seat, form.best_plan(seat, first_bids)) == pytest.approx(value, abs=1e-6)
