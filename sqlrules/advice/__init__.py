"""What to tell the user: notes on a run, settings that fit after a refusal, and the profile of a source."""
