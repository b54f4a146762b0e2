"""From frequent itemsets to the rules that are kept, whichever engine found the itemsets."""
