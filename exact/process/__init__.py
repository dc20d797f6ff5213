"""What a model, a rule and a scan compile to, and the shortcuts that make it small."""
