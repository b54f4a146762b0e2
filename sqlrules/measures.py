"""The measures beyond support, confidence and lift. Their formulas are in sql/rules/measures.sql."""

# This maps each measure to the comment that its column gets in the database.
MEASURES = {
    "leverage": "support - the support expected under independence",
    "conviction": "(1 - the consequent's support) / (1 - confidence)",
    "certainty": "added_value / (1 - the consequent's support)",
    "added_value": "confidence - the consequent's support",
    "jaccard": "count / baskets that hold either side",
    "cosine": "count / sqrt(antecedent_count * consequent_count)",
    "kulczynski": "The mean of the confidences in both directions.",
    "imbalance": "|antecedent_count - consequent_count| / baskets that hold either side",
    "zhang": "Zhang's measure, from -1 (the sides exclude each other) to 1.",
    "odds_ratio": "The odds of the consequent with the antecedent / its odds without.",
    "phi": "The correlation of the two sides.",
    "chi_squared": "baskets * phi^2",
}
LOWER_IS_BETTER = ("imbalance", "p_value")
# These measures take several inexact steps, so equal values may differ in their last digits. The other measures take
# only one division.
INEXACT = ("adjusted_lift", "p_value", "cosine", "kulczynski", "phi", "chi_squared")
MAY_BE_INFINITE = ("conviction", "odds_ratio")
# For a fixed count, a rarer antecedent or consequent never lowers these measures. That bound lets `top` skip rules
# without computing them.
RISE_WITH_RARER_SIDES = (
    *("support", "confidence", "lift", "leverage", "conviction", "certainty", "added_value", "jaccard", "cosine"),
    *("kulczynski", "zhang", "odds_ratio", "phi"),
)
