"""Who works at a restaurant, what each may do, and how they sign in."""
