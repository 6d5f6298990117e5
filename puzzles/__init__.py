"""What a maze and a board are: types, verifiers, text formats and drawings."""
