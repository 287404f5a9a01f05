"""Exact solutions of small games: best responses, NashConv and equilibria."""
