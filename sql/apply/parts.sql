-- The items of each rule, as ids.
SELECT rule_no, is_consequent, place, id FROM ($rule_items) JOIN $items USING (segment_no, item)
