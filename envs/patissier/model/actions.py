"""The action space. Each constant is the first of a range of like actions."""

from pastryzoo.envs.patissier.model.cards import CARD_NAMES, KINDS, MOST_EXCHANGED, SWEET_NAMES

BID_STEP = 64
"""`bid +64` raises the unfinished bid by this much, so that any sum can be reached."""

ACTION_NAMES = (
    "take old",
    "take new",
    *(f"play {card}" for card in CARD_NAMES[:KINDS]),
    "pass",
    *(f"bid {livres}" for livres in range(BID_STEP)),
    f"bid +{BID_STEP}",
    "use",
    "skip",
    *(f"choose {sweet}" for sweet in SWEET_NAMES),
    *(f"exchange {credits}" for credits in range(1, MOST_EXCHANGED + 1)),
    *(f"attack +{seats}" for seats in (1, 2, 3)),
    *(f"remove {card}" for card in CARD_NAMES[:KINDS]),
    "credits",
    "livres",
)

TAKE_OLD = ACTION_NAMES.index("take old")
TAKE_NEW = ACTION_NAMES.index("take new")
PLAY = ACTION_NAMES.index("play gateau_circuit")
PASS = ACTION_NAMES.index("pass")
BID = ACTION_NAMES.index("bid 0")
BID_MORE = BID + BID_STEP
USE = ACTION_NAMES.index("use")
SKIP = ACTION_NAMES.index("skip")
CHOOSE = ACTION_NAMES.index("choose gateau")
EXCHANGE_ONE = ACTION_NAMES.index("exchange 1")
ATTACK_NEXT = ACTION_NAMES.index("attack +1")
REMOVE = ACTION_NAMES.index("remove gateau_circuit")
CREDITS = ACTION_NAMES.index("credits")
LIVRES = ACTION_NAMES.index("livres")
