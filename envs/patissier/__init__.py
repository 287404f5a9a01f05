"""Proud Patissier: auctions and deck-building."""
