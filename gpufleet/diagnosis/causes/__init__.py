"""One module a cause. docs/adding-a-cause.md has the recipe."""
