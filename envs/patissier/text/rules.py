"""The rules in words, for a person or a language model who is about to play."""

from pastryzoo.envs.patissier.model import cards
from pastryzoo.envs.patissier.model.actions import BID_STEP

_RECALL = {
    "perfect": "Livres lie behind screens, but every payment is public, so you are shown "
    "everyone's livres, the cards known to be in each deck and the cards not yet seen.",
    "table": "Livres lie behind screens. You are shown only what is on the table now: tracking "
    "the others' livres and decks, from the public payments and moves, is up to you.",
}


def write_rules(num_players: int, sudden_decline: str, recall: str) -> str:
    """The source for `typed_rules` and `plain_rules`."""
    copies = cards.COPIES[num_players]
    popularity = ", ".join(
        f"{sweet} at {level}"
        for sweet, level in zip(cards.SWEET_NAMES, cards.STARTING_POPULARITY, strict=True)
    )
    return f"""\
# Proud Patissier

{num_players} players win sweets at auction and supply them to the court. Livres are money, and \
credits are points. Seat 0 (player_0) begins, and play goes left, to the next higher seat.

There are three sweets, each with a popularity from {cards.LEAST_POPULAR} to \
{cards.MOST_POPULAR}. They start with {popularity}. You begin with {cards.STARTING_LIVRES} livres \
and {cards.DEALT_CARDS} random cards: {cards.HAND_SIZE} in your hand and the rest in your stack. \
All other cards form the community stack, whose first card is on offer.

## A turn

The player whose turn it is, is the host.

- The card on offer gains a livre, up to {cards.MOST_LIVRES_ON_OFFER}, and a new card is turned \
up beside it.
- Take one of the two onto your discard pile: <<`take old`|the older>>, with its livres, or \
<<`take new`|the newer>>. The other stays on offer.
- Play a card from your hand, if you have one<<: `play CARD`|>>. A sweet is auctioned, and never \
returns to your deck. Any other card goes to your discard pile; use its whole effect, or \
<<`skip` it|none of it>>.
- Draw back up to {cards.HAND_SIZE}. When your stack runs out, your discard pile is shuffled into \
a new one.

## Auctions

Bids go from the host's left round to the host. Nobody may bid more than they hold. The winner \
gets the sweet and pays the host; a winning host pays the bank.

- <<`SWEET_circuit`|Circuit, with a gavel>> ({copies[cards.CIRCUIT]} cards for each sweet): \
everyone has one chance to `pass`, or to <<`bid N`|bid>> above the highest bid so far, and at \
least 1. If all pass, the host gets the sweet for nothing.
- <<`SWEET_sealed`|Sealed, with an envelope>> ({copies[cards.SEALED]} for each sweet): everyone \
secretly makes a <<`bid N`|bid>> of 0 or more. A tie goes to the host if the host is in it, or \
else to the player nearest the host's left.

You may name any sum that you hold.<< Programs enter one above {BID_STEP - 1} in steps: \
`bid +{BID_STEP}` adds {BID_STEP} to the bid and asks again.|>>

## Other cards

The game has {copies[cards.RISE]} of each card that changes popularity, and {copies[cards.EARN]} \
of each of the others. An effect that would take a popularity outside {cards.LEAST_POPULAR} to \
{cards.MOST_POPULAR} cannot be used.

- <<`SWEET_rise`, `SWEET_decline`|A sweet's rise or decline>>: `use` it to move that sweet up or \
down by 1 and gain {cards.POPULARITY_CREDITS} credits.
- <<`sudden_rise`: `choose SWEET`|Sudden rise: choose a sweet>>, one of the least popular, to \
raise it by {cards.SUDDEN_CHANGE} and gain {cards.SUDDEN_CREDITS} credits.
- <<`sudden_decline`: `choose SWEET`|Sudden decline: choose a sweet>>, one of the {sudden_decline} \
popular, to lower it by {cards.SUDDEN_CHANGE} and gain {cards.SUDDEN_CREDITS} credits.
- <<`earn`|Earn>>: `use` it to gain {cards.EARNED_LIVRES} livres.
- <<`exchange`: `exchange N` buys|Exchange: buy>> 1 to {cards.MOST_EXCHANGED} credits at \
{cards.EXCHANGE_RATE} livres each.
- <<`shuffle`|Shuffle>>: `use` it to shuffle your hand, stack and discard pile into a new stack \
and gain {cards.SHUFFLE_CREDITS} credits.
- <<`attack`: `attack +K` shows you the hand of the player K seats to your left|Attack: look at \
the hand of a rival>>, who must hold a card. You must then <<`remove CARD`|remove one of its \
cards>> from the game. They refill only at the end of their own turn.
- <<`again`|Again>>: `use` it to take another turn after you have drawn.

## Supplies

The community stack holds {cards.SUPPLIES} supply cards: after about a third of it, after two \
thirds, and among its last {cards.BOTTOM_CARDS} cards. When one is turned up, the host gains \
{cards.SUPPLY_CREDITS} credits. Then everyone, from the host on, gives up all their sweets, one \
kind at a time from the most popular down. A kind is worth its popularity times the number held, \
taken wholly as `credits` or wholly as `livres`. Then the turn goes on.

## The end

The game ends after the third supply. Your score is your credits, plus 1 for every \
{cards.LIVRES_PER_FINAL_CREDIT} livres. The highest score wins. A tie goes to the most livres \
left over from that, and is otherwise shared.

## What you know

Hands, sealed bids and the order of every stack are hidden. Only the attacker and the target see \
a removed card. {_RECALL[recall]}"""
