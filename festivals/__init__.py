"""What is on sale: outlets, festivals, slots, menus, rules, prices and published copy."""
