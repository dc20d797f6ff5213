"""The chains that users build, and the checks on what they pass in."""
