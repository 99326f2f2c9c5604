"""What a game is: its model, its checked rules, its cases and their solutions."""
