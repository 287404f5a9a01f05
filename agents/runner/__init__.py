"""The one place that asks agents for moves."""
