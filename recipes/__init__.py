"""How the ready models are made. Run each recipe from the root of the repository."""
