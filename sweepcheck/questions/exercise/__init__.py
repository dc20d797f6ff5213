"""The exercise: show that ρ is stationary."""
