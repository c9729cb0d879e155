"""How the bundled models are built. Run each from the checkout: python -m recipes.NAME --help."""
