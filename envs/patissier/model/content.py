"""The options, as a record for compiled code."""

from pastryzoo.envs.core.contract import BaseContent
from pastryzoo.envs.core.records import flag


class Content(BaseContent):
    declines_most_popular: bool = flag()
    has_perfect_recall: bool = flag()
