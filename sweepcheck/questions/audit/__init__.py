"""What each inequality of the proof loses on one instance."""
