"""The rule-based policy and its styles."""
