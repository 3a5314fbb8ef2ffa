"""How a guest reaches their own booking."""
