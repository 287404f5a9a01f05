"""Sweet Mess: ingredients, recipes and awards."""
