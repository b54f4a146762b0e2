"""Results in the database: where they may stand, what they hold, writing them, and reading them back."""
