"""The feature-based systems of Hidey and McKeown (2016). Needs the `features` extra."""
