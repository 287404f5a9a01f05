"""A full-sized pack that never changes, for tests that must outlive a rebalancing of `house`."""

from pastryzoo.envs.sweet_mess.pack.reader import read_pack
from tests.support.paths import FORMATS

FROZEN_FOLDER = FORMATS / "pack-1"
FROZEN_PACK = read_pack(FROZEN_FOLDER).to_dict()
