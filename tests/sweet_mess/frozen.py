"""A full-sized pack that never changes, for tests that must outlive a rebalancing of `house`."""

from pathlib import Path

from pastryzoo.envs.sweet_mess.pack.reader import read_pack

FROZEN_FOLDER = Path(__file__).with_name("frozen_pack")
FROZEN_PACK = read_pack(FROZEN_FOLDER).to_dict()
