"""Translation by a model, along two independent branches."""
